from .algebra import (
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
from .clustering.methods import (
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
from .clustering.methods.registry import METHODS, Method, register_method
from .clustering.partition import Partition
from .clustering.prototypes import NonEuclideanPrototypes, Prototypes
from .clustering.settings import Progress
from .clustering.validation.agreement import Agreement, agreement
from .clustering.validation.choose_count import CountChoice, choose_count
from .clustering.validation.fuzzy_rand import FuzzyRand, fuzzy_rand
from .clustering.validation.indices import Validity, validity
from .clustering.validation.tendency import clear_groups
from .criteria.criterion import Criterion, Term
from .criteria.kinds import Kind, register_kind
from .criteria.value_scale import ValueScale
from .decision.assignment import Placement
from .decision.classes.classify import classify
from .decision.cluster import cluster
from .decision.comparison import Comparison, compare
from .decision.grouping import Grouping
from .decision.item import ItemProfile, item
from .decision.model import Model
from .distributed.cluster import cluster_parts
from .doubts import Choice, Doubt
from .errors import InputError
from .io.assign import assign
from .io.judgments_file import judgments_to_csv
from .io.matrix_file import matrix_to_csv, read_matrix, write_matrix
from .io.model_file import load_model, save_model
from .judgments.base import Consistency
from .judgments.best_worst import BestWorst
from .judgments.committee import Judgments
from .judgments.order import Order
from .judgments.pairwise import Pairwise, fewest_questions
from .judgments.ranges import WeightRanges
from .judgments.smaa import Acceptability, smaa
from .options import Option
from .ranking.comparison import RankingComparison, compare_rankings
from .ranking.rank import rank
from .ranking.result import Ranking
from .ranking.weighting import weigh
from .reading.formats import Book, open_book
from .reading.judgments import read_judgments
from .reading.layouts import register_layout
from .reading.record import Block, Field, Line, Reading
from .reading.sheet import Sheet
from .reading.sheet_view import view_sheet
from .reading.terms_file import read_terms
from .reading.views import view_blocks
from .report.export import write_table
from .report.page.debrief import write_debrief
from .report.page.document import write_report
from .report.plots.bars import plot_memberships, plot_weights
from .report.plots.diagnostics import plot_dendrogram, plot_indices, plot_objective
from .report.plots.heatmap import plot_matrix
from .report.plots.map import plot_map
from .report.plots.membership import plot_functions, plot_triangle
from .report.plots.profiles import plot_profiles
from .report.plots.save import save_plot, write_plot
from .report.plots.style import group_color
from .report.summary import findings, summary
from .report.tables import to_latex, to_markdown
from .table import DecisionTable, read_table

__version__: str
__all__ = [
    "IFN",
    "IVIFN",
    "METHODS",
    "TFN",
    "Acceptability",
    "Agreement",
    "BestWorst",
    "Block",
    "Book",
    "Choice",
    "Comparison",
    "Consistency",
    "CountChoice",
    "Criterion",
    "DecisionTable",
    "Doubt",
    "Field",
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
    "Judgments",
    "Kind",
    "Line",
    "Method",
    "Model",
    "NonEuclideanPrototypes",
    "Option",
    "Order",
    "Pairwise",
    "Partition",
    "Placement",
    "Progress",
    "Prototypes",
    "QRung",
    "QRungMatrix",
    "QRungSet",
    "Ranking",
    "RankingComparison",
    "Reading",
    "Sheet",
    "TFNMatrix",
    "TFNSet",
    "Term",
    "Validity",
    "ValueScale",
    "WeightRanges",
    "Weights",
    "agreement",
    "assign",
    "choose_count",
    "classify",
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
    "fewest_questions",
    "findings",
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
    "judgments_to_csv",
    "kernel_fcm",
    "kmeans",
    "kmedians",
    "li_yu",
    "load_model",
    "matrix_to_csv",
    "open_book",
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
    "read_judgments",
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
    "smaa",
    "smoothed_fcm",
    "summary",
    "to_latex",
    "to_markdown",
    "trapezoidal",
    "triangular",
    "validity",
    "view_blocks",
    "view_sheet",
    "weigh",
    "weighted_fcm",
    "write_debrief",
    "write_matrix",
    "write_plot",
    "write_report",
    "write_table",
]
