"""Group, rank and explain rated items with intuitionistic fuzzy c-means."""

from ifsclust.algebra import (
    IFN,
    IVIFN,
    TFN,
    FuzzyMatrix,
    FuzzySet,
    IFMatrix,
    IFSet,
    Interval,
    IntervalMatrix,
    IntervalSet,
    IVIFMatrix,
    IVIFSet,
    QRung,
    QRungMatrix,
    QRungSet,
    TFNMatrix,
    TFNSet,
    Weights,
    distance,
    distance_matrix,
    entropy_weights,
    gaussian,
    ifmean,
    ifwa,
    ifwg,
    sigmoid,
    similarity,
    similarity_matrix,
    trapezoidal,
    triangular,
)
from ifsclust.clustering.methods import (
    equivalence,
    fcm,
    fcmedoids,
    gath_geva,
    gk,
    hierarchical,
    ifs_fcm,
    isodata,
    kernel_fcm,
    kmeans,
    kmedians,
    li_yu,
    pcm,
    relational_fcm,
    smoothed_fcm,
    weighted_fcm,
)
from ifsclust.clustering.methods.registry import METHODS, Method, register_method
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.prototypes import NonEuclideanPrototypes, Prototypes
from ifsclust.clustering.settings import Progress
from ifsclust.clustering.validation.agreement import Agreement, agreement
from ifsclust.clustering.validation.choose_count import CountChoice, choose_count
from ifsclust.clustering.validation.fuzzy_rand import FuzzyRand, fuzzy_rand
from ifsclust.clustering.validation.indices import Validity, validity
from ifsclust.clustering.validation.tendency import clear_groups
from ifsclust.criteria.criterion import Criterion, Term
from ifsclust.criteria.kinds import Kind, register_kind
from ifsclust.decision.assignment import Placement
from ifsclust.decision.cluster import cluster
from ifsclust.decision.comparison import Comparison, compare
from ifsclust.decision.grouping import Grouping
from ifsclust.decision.item import ItemProfile, item
from ifsclust.decision.model import Model
from ifsclust.distributed.cluster import cluster_parts
from ifsclust.errors import InputError
from ifsclust.io.assign import assign
from ifsclust.io.matrix_file import matrix_to_csv, read_matrix, write_matrix
from ifsclust.io.model_file import load_model, save_model
from ifsclust.options import Option
from ifsclust.ranking.comparison import RankingComparison, compare_rankings
from ifsclust.ranking.rank import rank
from ifsclust.ranking.result import Ranking
from ifsclust.ranking.weighting import weigh
from ifsclust.reading.layouts import register_layout
from ifsclust.reading.sheet import Sheet
from ifsclust.reading.terms_file import read_terms
from ifsclust.report.export import write_table
from ifsclust.report.page import write_report
from ifsclust.report.plots import (
    group_color,
    plot_dendrogram,
    plot_functions,
    plot_indices,
    plot_map,
    plot_matrix,
    plot_memberships,
    plot_objective,
    plot_profiles,
    plot_triangle,
    plot_weights,
    save_plot,
    write_plot,
)
from ifsclust.report.summary import summary
from ifsclust.report.tables import to_latex, to_markdown
from ifsclust.table import DecisionTable, read_table

__version__ = "0.1.0"
__all__ = [
    "IFN",
    "IVIFN",
    "METHODS",
    "TFN",
    "Agreement",
    "Comparison",
    "CountChoice",
    "Criterion",
    "DecisionTable",
    "FuzzyMatrix",
    "FuzzyRand",
    "FuzzySet",
    "Grouping",
    "IFMatrix",
    "IFSet",
    "IVIFMatrix",
    "IVIFSet",
    "InputError",
    "Interval",
    "IntervalMatrix",
    "IntervalSet",
    "ItemProfile",
    "Kind",
    "Method",
    "Model",
    "NonEuclideanPrototypes",
    "Option",
    "Partition",
    "Placement",
    "Progress",
    "Prototypes",
    "QRung",
    "QRungMatrix",
    "QRungSet",
    "Ranking",
    "RankingComparison",
    "Sheet",
    "TFNMatrix",
    "TFNSet",
    "Term",
    "Validity",
    "Weights",
    "agreement",
    "assign",
    "choose_count",
    "clear_groups",
    "cluster",
    "cluster_parts",
    "compare",
    "compare_rankings",
    "distance",
    "distance_matrix",
    "entropy_weights",
    "equivalence",
    "fcm",
    "fcmedoids",
    "fuzzy_rand",
    "gath_geva",
    "gaussian",
    "gk",
    "group_color",
    "hierarchical",
    "ifmean",
    "ifs_fcm",
    "ifwa",
    "ifwg",
    "isodata",
    "item",
    "kernel_fcm",
    "kmeans",
    "kmedians",
    "li_yu",
    "load_model",
    "matrix_to_csv",
    "pcm",
    "plot_dendrogram",
    "plot_functions",
    "plot_indices",
    "plot_map",
    "plot_matrix",
    "plot_memberships",
    "plot_objective",
    "plot_profiles",
    "plot_triangle",
    "plot_weights",
    "rank",
    "read_matrix",
    "read_table",
    "read_terms",
    "register_kind",
    "register_layout",
    "register_method",
    "relational_fcm",
    "save_model",
    "save_plot",
    "sigmoid",
    "similarity",
    "similarity_matrix",
    "smoothed_fcm",
    "summary",
    "to_latex",
    "to_markdown",
    "trapezoidal",
    "triangular",
    "validity",
    "weigh",
    "weighted_fcm",
    "write_matrix",
    "write_plot",
    "write_report",
    "write_table",
]
