# Worked examples. Each line of codings is one coder, each character one item, and a dot no coding.
# Named categories are numbered in sorted order. An expected value is followed by its origin; published
# values were taken from secondary sources and confirmed with other packages.
- name: krippendorff_4_coders_12_units
  source: Krippendorff, K. (2011). Computing Krippendorff's Alpha-Reliability. https://repository.upenn.edu/asc_papers/43
  codings: [123321412..., '1233224125.3', .3332342251., '12332441251.']
  tolerance: 0.0005
  expected:
    alpha_nominal: [0.743, published]
    alpha_ordinal: [0.815, published]
    alpha_interval: [0.849, published]

- name: krippendorff_binary_2_coders
  source: Krippendorff, K. (2011). Computing Krippendorff's Alpha-Reliability. https://repository.upenn.edu/asc_papers/43
  codings: ['0100000010', '1110010000']
  tolerance: 0.0005
  expected:
    alpha_nominal: [0.095, published]
    percent_agreement: [0.6, computed with irrCAC 0.4.4]
    cohen_kappa: [0.090909, computed with scikit-learn 1.9.1]
    scott_pi: [0.047619, computed with statsmodels 0.15.0]
    gwet_ac1: [0.310345, computed with irrCAC 0.4.4]

- name: krippendorff_nominal_2_coders
  source: Krippendorff, K. (2011). Computing Krippendorff's Alpha-Reliability. https://repository.upenn.edu/asc_papers/43
  codings: ['112243335441', '212223335444']
  tolerance: 0.0005
  expected:
    alpha_nominal: [0.692, published]
    percent_agreement: [0.75, computed with irrCAC 0.4.4]
    cohen_kappa: [0.684211, computed with scikit-learn 1.9.1]
    scott_pi: [0.678571, computed with statsmodels 0.15.0]
    gwet_ac1: [0.689655, computed with irrCAC 0.4.4]

- name: krippendorff_3_coders_15_units
  source: Wikipedia, Krippendorff's alpha, computational example
  codings: ['....341211333', 1213343......, .21344.211334]
  tolerance: 0.0005
  expected:
    alpha_nominal: [0.691, published]
    alpha_interval: [0.811, published]
    alpha_ordinal: [0.806721, computed with krippendorff 0.9.0]

- name: fleiss_1971_diagnoses
  source: Fleiss, J. L. (1971). Measuring nominal scale agreement among many raters. Psychological Bulletin 76, 378-382;
    data as in R package irr (diagnoses)
  codings: ['422521311511212311215221121215', '423521311542242311235421421235', '423523334544244311435444421435', '453543334544344341455454421435',
    '453543534544344351455454425435', '455543544544345552455454545435']
  tolerance: 0.0005
  expected:
    fleiss_kappa: [0.43, published]
    percent_agreement: [0.555556, computed with irrCAC 0.4.4]
    alpha_nominal: [0.43341, computed with krippendorff 0.9.0]
    gwet_ac1: [0.447885, computed with irrCAC 0.4.4]

- name: fleiss_14_raters
  source: Wikipedia, Fleiss' kappa, worked example
  codings: ['5232111112', '5453323325', '5453323425', '5453324435', '5554424535', '5554524545', '5232111112', '5332211213',
    '5343212213', '5343312214', '5343313214', '5343313224', '5343323325', '5453323325']
  tolerance: 0.0005
  expected:
    fleiss_kappa: [0.21, published]
    percent_agreement: [0.378, published]
    alpha_nominal: [0.215574, computed with krippendorff 0.9.0]
    gwet_ac1: [0.225614, computed with irrCAC 0.4.4]

- name: cohen_kappa_2x2
  source: Wikipedia, Cohen's kappa, simple example
  codings: ['22222222222222222222222221111111111111111111111111', '22222222222222222222111112222222222111111111111111']
  tolerance: 1.0e-06
  expected:
    cohen_kappa: [0.4, published]
    percent_agreement: [0.7, published]
    scott_pi: [0.393939, computed with statsmodels 0.15.0]
    alpha_nominal: [0.4, computed with krippendorff 0.9.0]
    gwet_ac1: [0.405941, computed with irrCAC 0.4.4]

- name: scott_pi_3x3
  source: Wikipedia, Scott's pi, worked example
  codings: ['333333222222222222222111111111111111111111111', '322111333322222111111333333322222222111111111']
  tolerance: 1.0e-06
  expected:
    scott_pi: [-0.056338, computed with statsmodels 0.15.0]
    percent_agreement: [0.333333, computed with irrCAC 0.4.4]
    cohen_kappa: [-0.041667, computed with scikit-learn 1.9.1]
    alpha_nominal: [-0.044601, computed with krippendorff 0.9.0]

- name: gwet_abstractors_3x3
  source: Gwet, K. L., R package irrCAC, vignettes 'overview' and 'weighting'; data from Gwet (2014), Handbook of Inter-Rater
    Reliability, 4th ed.
  codings: ['1111111111111222222222222222222222222222333333333333333333333333333333333333333333333333333333333333', '1111111111111222222222222222222223333333222233333333333333333333333333333333333333333333333333333333']
  tolerance: 1.0e-06
  expected:
    percent_agreement: [0.89, published]
    cohen_kappa: [0.7964094, published]
    cohen_kappa_quadratic: [0.8921569, published]
    scott_pi: [0.7962397, published]
    gwet_ac1: [0.8493305, published]
    alpha_nominal: [0.7972585, published]
    alpha_interval: [0.8926487, published]
    cohen_kappa_linear: [0.842902, computed with scikit-learn 1.9.1]

- name: cohen_1968_weighted_3x3
  source: Cohen, J. (1968). Weighted kappa. Psychological Bulletin 70, 213-220 (table not checked against the printed
    text)
  codings: ['11111111111111111111111111111111111111111111111111111111111111111111111111111111111111111111111111111111111111111111111122222222222222222222222222222222222222222222222222222222222233333333333333333333',
    '11111111111111111111111111111111111111111111111111111111111111111111111111111111111111112222222222222233333333333333333311111111112222222222222222222222222222222222222222333333333311222222333333333333']
  tolerance: 0.0005
  expected:
    cohen_kappa: [0.492, published]
    cohen_kappa_linear: [0.473684, computed with scikit-learn 1.9.1]
    cohen_kappa_quadratic: [0.454545, computed with scikit-learn 1.9.1]

- name: gwet_4_raters_missing
  source: Gwet, K. L., R package irrCAC, vignettes 'overview' and 'weighting'; data from Gwet (2014), Handbook of Inter-Rater
    Reliability, 4th ed.
  codings: [123321412..., 1233224125.., '.33323422513', '12332441251.']
  tolerance: 1.0e-05
  expected:
    percent_agreement: [0.8181818, published]
    gwet_ac1: [0.77544, published]
    alpha_nominal: [0.74342, published]
    alpha_interval: [0.84911, published]

- name: gwet_6_raters_15_subjects
  source: Gwet, K. L., R package irrCAC, vignettes 'overview' and 'weighting'; data from Gwet (2014), Handbook of Inter-Rater
    Reliability, 4th ed.
  codings: ['422521311511212', '423521311542242', '423523334544244', '453543334544344', '453543534544344', '455543544544345']
  tolerance: 1.0e-06
  expected:
    percent_agreement: [0.5511111, published]
    gwet_ac1: [0.4448007, published]
    fleiss_kappa: [0.4139265, published]
    alpha_nominal: [0.4204384, published]

- name: gwet_2008_paradox
  source: Gwet, K. L. (2008). Computing inter-rater reliability and its variance in the presence of high agreement. British
    Journal of Mathematical and Statistical Psychology 61, 29-48
  codings: ['11111111111111111111111111111111111111111111111111111111111111111111111111111111111111111111111111111111111111111111111111122',
    '11111111111111111111111111111111111111111111111111111111111111111111111111111111111111111111111111111111111111111111112222211']
  tolerance: 0.0001
  expected:
    percent_agreement: [0.944, published]
    cohen_kappa: [-0.0234, published]
    scott_pi: [-0.0288, published]
    gwet_ac1: [0.9408, published]
    alpha_nominal: [-0.024691, computed with krippendorff 0.9.0]

- name: hayes_krippendorff_2007
  source: Hayes, A. F. & Krippendorff, K. (2007). Answering the call for a standard reliability measure for coding data.
    Communication Methods and Measures 1, 77-89, Table 1; data as transcribed in github.com/jucor/krippendorff
  codings: [112.001122.01311211000201001111223222221, '1130000.21102311121000302102111122222221', 203000222100221123001.30.1012202.2232.21,
    .13....0.10022...31.103021122..122...12., 2..0001.2....3112..0.0..2.0..20.2.2222.1]
  tolerance: 0.0001
  expected:
    alpha_ordinal: [0.7598, published]
    alpha_nominal: [0.47651, computed with krippendorff 0.9.0]
    alpha_interval: [0.757378, computed with krippendorff 0.9.0]
