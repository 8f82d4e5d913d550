"""The works that the methods paragraph cites."""

from collections.abc import Sequence

REFERENCES = {
    "Agresti and Coull 1998": "Agresti, A., and B. A. Coull. 1998. Approximate is better than “exact” for interval "
    "estimation of binomial proportions. The American Statistician 52(2): 119–126.",
    "Angelopoulos et al. 2023": "Angelopoulos, A. N., S. Bates, C. Fannjiang, M. I. Jordan, and T. Zrnic. 2023. "
    "Prediction-powered inference. Science 382(6671): 669–674. doi:10.1126/science.adi6000.",
    "Angelopoulos, Duchi and Zrnic 2023": "Angelopoulos, A. N., J. C. Duchi, and T. Zrnic. 2023. PPI++: Efficient "
    "prediction-powered inference. arXiv:2311.01453.",
    "Bell and McCaffrey 2002": "Bell, R. M., and D. F. McCaffrey. 2002. Bias reduction in standard errors for linear "
    "regression with multi-stage samples. Survey Methodology 28(2): 169–181.",
    "Blei, Ng and Jordan 2003": "Blei, D. M., A. Y. Ng, and M. I. Jordan. 2003. Latent Dirichlet allocation. Journal "
    "of Machine Learning Research 3: 993–1022.",
    "Calderon, Reichart and Dror 2025": "Calderon, N., R. Reichart, and R. Dror. 2025. The alternative annotator "
    "test for LLM-as-a-judge: How to statistically justify replacing human annotators with LLMs. arXiv:2501.10970.",
    "Dawid and Skene 1979": "Dawid, A. P., and A. M. Skene. 1979. Maximum likelihood estimation of observer "
    "error-rates using the EM algorithm. Applied Statistics 28(1): 20–28.",
    "Egami et al. 2024": "Egami, N., M. Hinck, B. M. Stewart, and H. Wei. 2024. Using large language model "
    "annotations for the social sciences: A general framework of using predicted variables in downstream "
    "analyses. Working paper.",
    "Feuerriegel et al. 2026": "Feuerriegel, S., C. Barrie, M. J. Crockett, et al. 2026. A reporting checklist for "
    "large language models in behavioural science. Nature Human Behaviour 10: 1182–1186. "
    "doi:10.1038/s41562-026-02492-7.",
    "Krippendorff 2004": "Krippendorff, K. 2004. Content Analysis: An Introduction to Its Methodology. 2nd ed. "
    "Thousand Oaks, CA: Sage.",
    "Laurer et al. 2023": "Laurer, M., W. van Atteveldt, A. Casas, and K. Welbers. 2023. Building efficient "
    "universal classifiers with natural language inference. arXiv:2312.17543.",
    "Settles 2009": "Settles, B. 2009. Active learning literature survey. Computer Sciences Technical Report 1648, "
    "University of Wisconsin–Madison.",
    "Zrnic and Candès 2024a": "Zrnic, T., and E. J. Candès. 2024a. Active statistical inference. arXiv:2403.03208.",
    "Zrnic and Candès 2024b": "Zrnic, T., and E. J. Candès. 2024b. Cross-prediction-powered inference. Proceedings of "
    "the National Academy of Sciences 121(15). doi:10.1073/pnas.2322083121.",
}


def with_references(paragraphs: Sequence[str]) -> tuple[list[str], list[str]]:
    """The paragraphs, and the references that they cite. A year keeps its letter only if its twin is cited too."""
    text = " ".join(paragraphs)
    cited = [citation for citation in REFERENCES if citation in text]
    paragraphs, references = list(paragraphs), [REFERENCES[citation] for citation in cited]
    for place, citation in enumerate(cited):
        if citation[-1].isalpha() and sum(each[:-1] == citation[:-1] for each in cited) == 1:
            paragraphs = [each.replace(citation, citation[:-1]) for each in paragraphs]
            references[place] = references[place].replace(citation[-5:], citation[-5:-1])
    return paragraphs, references
