"""The fixed words of legal drafting, in the official languages of the EU and in US usage."""

import re

ROMAN = r"[IVXLC]{1,8}"
LATIN = r"bis|ter|quater|quinquies|sexies|septies|octies|nonies|novies|decies"
LOWER = "a-zß-öø-ÿα-ωά-ώа-я"
OPENING_QUOTES = "‘“„‚«»‹\"'`"
CLOSING_QUOTES = "’”“‘»«›\"'"

ARTICLE_WORDS = (
    "Article|Artikel|Articolo|Art[ií]culo|Artigo|Artykuł|Článek|Článok|Člen|Članak|Член|[ΆΑ]ρθρο|Articolul"
    r"|Artikkel|Artikolu|Airteagal|Art\."
)
# Finnish, Hungarian, Latvian and Lithuanian put the number first.
ARTICLE_WORDS_AFTER = "artikla|cikk|pants|straipsnis"
FIRST_OR_SOLE = "premier|primero|primo|πρώτο|μόνο|unique|[uú]nico|unic|uniku|eins|jedyny|единствен"
SOLE_ARTICLE = (
    "(?:Sole|Single) Article|Einziger Artikel|Enig artikel|Eneste artikel|Enda artikel|Ainoa artikla|Jediný člán[eo]k"
    "|Edini člen|Jedini članak|Egyetlen cikk|Ainus artikkel|Vienīgais pants|Vienintelis straipsnis|Articol unic"
)

# What follows the number in a cross-reference and, unlike most such words, starts with a capital.
# Many acts of the 1970s and 1980s are stored in capitals throughout.
REFERENCE_AFTER = re.compile(
    r"(?:Abs(?:atz|ätze|\.)|Unterabs|Buchst|Nummern?\b|Nr\.|Satz\b|Ziffer"
    r"|TF?EU\b|TF?UE\b|A?EUV\b|E[CG]V?\b|EEC\b"
    r"|(?:OF|THEREOF|SHALL|AND|OR|IS|TO)\b)"
)
REFERENCE_BEFORE = re.compile(
    r"\b(?:of|in|to|and|or|by|under|with|see|from|that|(?:sub)?(?:paragraph|section)s?|articles?|points?"
    r"|annex|(?:no|pp?|nr|abs)\.?|gemäß|nach|und|oder|von|des|dem"
    r"|absatz|artikel|paragraphe|del|el|van|het) $",
    re.IGNORECASE,
)

ENACTING_FORMULA = re.compile(
    r"\bHA(?:S|VE|D) (?:ADOPTED|DECIDED|AGREED)\b[A-Z ]{0,50}:?"
    r"|(?i:\bBe it enacted\b)[^.]{0,250}?(?:assembled(?!, and by)|as follows)\s?[,:.—-]*"
    r"|^Have agreed as follows:|^The [^\n.]{5,150} makes? (?:these|this|the following) (?:Regulations|Order|Rules).*"
    r"|\bResolved(?: by the (?:Senate|House)[^.]{0,200}?(?:assembled|concurring\)))?,"
    # In every language, an EU act's formula is a short line in capitals that ends with a colon.
    rf"|(?:^|(?<=[,.;] ))[^\n\d{LOWER}]{{15,70}}:(?=\s*\Z)",
    re.MULTILINE,
)
PREAMBLE = re.compile(
    rf"^[^\n{LOWER}]{{8,200}}(?:,| ?—|, jotka|, joka)$"
    r"|\bTHE (?:EUROPEAN|COUNCIL|COMMISSION)[A-Z ]{0,90},(?= Having)"
    r"|^The [^\n]{5,90},(?=\nHaving)"
    r"|\b(?:Having regard|HAVING REGARD|Whereas|WHEREAS|[Vv]u le traité|[Gg]estützt auf"
    r"|[Vv]isto [ie]l [Tt]rat|Be it enacted)",
    re.MULTILINE,
)

_DONE_AT = (
    "Done at|Done in|Fait à|Geschehen zu|Fatto a|Hecho en|Feito (?:em|no)|Gedaan te|Udfærdiget i"
    "|Utfärda[dt] i|Tehty|Έγινε στ|Sporządzono w|Kelt|Priimta|Magħmula? f|Съставено в|Adoptat[aă]? la"
    "|Sastavljeno u|Arna dhéanamh"
)
_SEATS = "Bru[sxk]|Brüss|Bris|Βρυξ|Stra[sß]|Štras|Στρασ|Lu[xkc]s?em|Λουξ"
_BINDING = (
    "This Regulation shall be binding in its entirety|Le présent règlement est obligatoire dans tous"
    "|Diese Verordnung ist in allen ihren Teilen verbindlich|Il presente regolamento è obbligatorio in tutti"
    "|El presente Reglamento será obligatorio en todos|O presente regulamento é obrigatório em todos"
    "|Deze verordening is verbindend in al haar|Denna förordning är till alla delar|Denne forordning er bindende i alle"
    "|Niniejsze rozporządzenie wiąże w całości|Toto nařízení je závazné v celém|Toto nariadenie je záväzné v celom"
    "|Tämä asetus on kaikilta osiltaan|Ο παρών κανονισμός είναι δεσμευτικός|Ez a rendelet teljes egészében"
    "|Prezentul regulament este obligatoriu în toate|Настоящият регламент е задължителен|Ova je Uredba u cijelosti"
    "|Ta uredba je v celoti|Käesolev määrus on tervikuna|Šī regula uzliek saistības|Šis reglamentas (?:yra )?privalomas"
    "|Dan ir-Regolament għandu jorbot|Beidh an Rialachán seo ina cheangal"
)
SIGNATURE = re.compile(
    rf"(?:^|(?<=[.’”] ))(?:(?i:{_BINDING})[^\n.]{{0,160}}\.\s)?"
    rf"(?![a-z])(?:(?i:{_DONE_AT})[^\n]{{0,70}}?(?:\b[12]\d{{3}}\b|,\s?(?:\[?…|\.\.\.|$))"
    rf"|(?:V )?(?:{_SEATS})\w*(?:,| dne)? (?:den |le )?(?:\d\d?\b[^\n,]{{0,18}})?[12]\d{{3}}(?:\.|$|(?= [A-Z]))"
    r"|(?i:In witness whereof,? the undersigned)"
    r"|Passed the (?:House of Representatives|Senate) [A-Z][a-z]+ \d|^Attest:"
    r"|^Approved [A-Z][a-z]+ \d\d?, \d{4}\.$|^Speaker of the House of Representatives\.$)",
    re.MULTILINE,
)

_ANNEX = (
    "ANNEXE?|ANHANG|ALLEGATO|ANEXO|BIJLAGE|BILAGA?|LIITE|ΠΑΡΑΡΤΗΜΑ|ZAŁĄCZNIK|PŘÍLOHA|PRÍLOHA|PRILOGA?"
    "|MELLÉKLET|PRIEDAS|PIELIKUMS|LISA|ANNESS|ПРИЛОЖЕНИЕ|ANEX[AĂ]|IARSCRÍBHINN|SCHEDULE|ANLAGE"
)
_ANNEX_NUMBER = rf"(?:{ROMAN}|\d{{1,2}}|[A-Z])[a-z]?"
# In an act that is all in capitals, these words show a sentence about an annex.
_ABOUT_ANNEX = r"(?:(?:SHALL|IS|AND|LISTS|CONTAINS|SETS|MAY|HERETO|THERETO)\b|TO [^\n.]{0,120} (?:IS|SHALL) )"
ANNEX = re.compile(
    rf"^(?:{_ANNEX_NUMBER}\.? )?(?i:{_ANNEX})(?: {_ANNEX_NUMBER})?(?: \(zu [^\n)]*\))?$"
    rf"|(?:^|(?<=[.A-Z] ))(?:{_ANNEX})(?!(?: {_ANNEX_NUMBER})? {_ABOUT_ANNEX})(?: {_ANNEX_NUMBER})?(?= [A-Z—–-])",
    re.MULTILINE,
)

_DIVISION = (
    "chapter|title|subtitle|part|division|section|sub-?section|subchapter|book|chapitre|titre|partie|sous-section"
    "|kapitel|titel|teil|abschnitt|unterabschnitt|capo|capitolo|titolo|sezione|parte|capítulo|título|sección"
    "|sec?ção|hoofdstuk|afdeling|deel|afsnit|avsnitt|avdelning|rozdział|tytuł|sekcja|dział|część|kapitola|hlava"
    "|oddíl|oddiel|poglavje|poglavlje|naslov|oddelek|odjeljak|glava|глава|дял|раздел|κεφ[άα]λαιο|τ[ίι]τλος"
    "|τμ[ήη]μα|capitolul|titlul|sec[țţ]iunea|kapitolu|titolu|taqsima|caibidil|teideal|roinn"
)
_DIVISION_AFTER = (
    "luku|osasto|jakso|fejezet|cím|szakasz|nodaļa|sadaļa|iedaļa|skyrius|skirsnis|peatükk|jaotis|jagu"
)
DIVISION = re.compile(
    r"(?:^|(?<=[.;’”] ))(?![a-z])"
    rf"(?:(?i:{_DIVISION}) (?:{ROMAN}|\d{{1,3}}|[A-Z]|(?i:{FIRST_OR_SOLE}|one|two|three|four|five|six))[a-z]?"
    rf"|(?:{ROMAN}|\d{{1,3}})\.? (?i:{_DIVISION_AFTER}))\b(?! [a-z]|\()",
    re.MULTILINE,
)

_JOURNAL = r"(?:OJ|JO|ABl\.|GU|DO|PB|EFT|EUT|EGT|Dz\.U\.)"
# A consolidated act has no formula, but says under its title where it was published.
PUBLISHED = re.compile(rf"^\(?{_JOURNAL} L ?\d", re.MULTILINE)
# Old pages print a footnote wherever the paper page ended, even in the middle of a sentence.
FOOTNOTE = re.compile(
    rf"(?:^|(?<= ))(?:\((?:\d{{1,3}}|\*+)\) ?|\d(?=OJ)){_JOURNAL} [^\n()]{{3,60}}?"
    r"\b(?:p|S|pag|blz|s)\. ?[\d/]+\.(?= |$)",
    re.MULTILINE,
)
# The running head of the Official Journal: its issue and page, language and date, in any order.
JOURNAL_HEAD = re.compile(
    r"(?=.*\b[LC] ?\d+ ?/ ?\d+)(?=.*\b\d\d?\. ?\d\d?\. ?\d{2,4}\b)(?=.*(?:\b[A-Z]{2}\b|Official Journal))"
    r"(?!.*[,(])(?!.*\.$).{25,100}$"
)

_POINT = (
    r"(?:(?:\( ?)?(?:\d{1,3}[a-z]?|[^\W\d_]{1,2}|(?i:[ivx]{1,6})) ?\)"
    r"|\d{1,3}[a-z]?(?:\.\d{1,3})* ?\.|[a-zA-Z]\.|[-–—•·*])"
)
POINT = re.compile(rf"[{OPENING_QUOTES}]{{0,2}}{_POINT}(?= |$)")
FULL_STOP = re.compile(rf"[.!?…][{CLOSING_QUOTES})\]]*$")
CLAUSE_END = re.compile(rf"(?:[.!?…:;,—][{CLOSING_QUOTES})\]]*|[;,] \w{{1,4}}(?:/\w+)?)$")
