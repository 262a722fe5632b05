"""What clusters a graph: values, the method protocol, objectives, engines and algorithms."""

from .clustering import Clustering
from .errors import InputError
from .graph import Graph
from .method import Answer, Answers, Method, Solution
from .objectives.cluster import Cluster
from .objectives.custom import objective
from .outside.algorithm import algorithm
from .registry import get

__all__ = [
    "Answer",
    "Answers",
    "Cluster",
    "Clustering",
    "Graph",
    "InputError",
    "Method",
    "Solution",
    "algorithm",
    "get",
    "objective",
]
