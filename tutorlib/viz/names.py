"""Translations of the identifiers that pictures show: columns, metrics and linkages."""

from ..i18n import N_, _

TRANSLATED_NAMES = frozenset({
    # Columns of the bundled data
    N_("bill_length_mm"), N_("bill_depth_mm"), N_("flipper_length_mm"),
    N_("body_mass_g"), N_("species"), N_("island"), N_("sex"), N_("year"),
    N_("latitude"), N_("longitude"), N_("population"), N_("country"),
    N_("sepal_length"), N_("sepal_width"), N_("petal_length"), N_("petal_width"),
    N_("alcohol"), N_("malic_acid"), N_("ash"), N_("alcalinity_of_ash"),
    N_("magnesium"), N_("total_phenols"), N_("flavanoids"), N_("nonflavanoid_phenols"),
    N_("proanthocyanins"), N_("color_intensity"), N_("hue"), N_("proline"),
    N_("od280/od315_of_diluted_wines"), N_("cultivar"), N_("digit"),
    # Their categories
    N_("Adelie"), N_("Chinstrap"), N_("Gentoo"), N_("male"), N_("female"),
    N_("Biscoe"), N_("Dream"), N_("Torgersen"),
    N_("setosa"), N_("versicolor"), N_("virginica"),
    # Metrics
    N_("euclidean"), N_("sqeuclidean"), N_("manhattan"), N_("chebyshev"),
    N_("minkowski"), N_("cosine"), N_("correlation"), N_("hamming"), N_("jaccard"),
    N_("mahalanobis"), N_("great_circle"), N_("precomputed"), N_("seuclidean"),
    N_("kl"), N_("hellinger"), N_("haversine"), N_("jensenshannon"), N_("braycurtis"),
    N_("canberra"), N_("dice"), N_("rogerstanimoto"), N_("russellrao"),
    N_("sokalsneath"), N_("yule"),
    # Linkages
    N_("single"), N_("complete"), N_("average"), N_("weighted"), N_("centroid"),
    N_("median"), N_("ward"),
})  # fmt: skip


def translate_name(name: str) -> str:
    """Translate `name` if it is in TRANSLATED_NAMES; return any other text unchanged."""
    return _(name) if name in TRANSLATED_NAMES else name
