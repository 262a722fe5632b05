"""A counterexample as a script that fails for as long as the fault is there.

For a library or a user's function, the script needs only that code and networkx. It is put together
from real functions: the axiom's own `script`, the reader of answers and, for an adapter, its code.
Every name, label and message in it is a literal or a comment of one line, whatever the corpus held.

An axiom's `script` names the parameters that it wants:

    clusters(G, seed, state=None)   the method's answer, as a set of frozen sets
    run(G, seed)                    the same, in a pair with the score that came with it
    graph(nodes, edges)             a graph as the method is given one
    score(G, clusters)              the score by the case's objective
    G, H, subgraph                  the case's graph, its edited graph, and its kept clusters' graph
    clustering, kept, better        its clustering, its kept clusters, and that of its last step
    seed, seeds, calls              its seed, all the seeds to try, and how many calls to make
    seconds                         how long one call may take
    connected                       whether the method was given only connected graphs
    series, k                       for a growing family, its names and its largest failing size
"""

import ast
import builtins
import importlib
import inspect
import keyword
import pprint
import re
import textwrap
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from types import FunctionType, ModuleType
from typing import Any

from ...methods import adapters
from ...methods.errors import InputError
from ...methods.graphs.clustering import Clustering
from ...methods.graphs.graph import Graph
from ...methods.method import Origin
from ...methods.outside.reading import read
from ...methods.registry import BUILT_IN
from ..axioms import AXIOMS
from ..axioms.graph.limit import LARGE
from ..axioms.graph.series import Series
from ..axioms.implementation.faults import REPEATS
from ..execution.limits import PATIENCE, TIMEOUT
from ..execution.subject import SEEDS
from ..model.results import CONNECTED_ONLY, NEEDS_SETTINGS, Counterexample, compared_with
from . import phrases

_WIDTH = 92
_OBJECTIVE = re.compile(r"(modularity|cpm)(?::gamma=(\d+(?:/[1-9]\d*)?))?")
#: The default γ and the formula of each objective that a script can compute.
_SCORES = {
    "modularity": ("1", "nx.community.modularity(G, parts, resolution={})"),
    "cpm": (
        "1/2",
        'sum(G.subgraph(c).size("weight") - {} * len(c) * (len(c) - 1) / 2 for c in parts)',
    ),
}
_CALLING = '''
def run(G, seed=0, state=None):
    """The answer and its score. The global generators are seeded with `state`, as in the check."""
    random.seed(seed if state is None else state)
    if importlib.util.find_spec("numpy"):
        importlib.import_module("numpy.random").seed(seed if state is None else state)
    nodes = list(G)
    try:
        labels, score = read({call}, nodes)
    except SystemExit as error:
        raise AssertionError("it called sys.exit") from error
    found = {{}}
    for node in nodes:
        found.setdefault(labels[node], []).append(node)
    return set(map(frozenset, found.values())), score


def clusters(G, seed=0, state=None):
    return run(G, seed, state)[0]


def graph(nodes, edges):
    G = nx.Graph()
    G.add_nodes_from(nodes)
    {add}
    return G
'''
_FROM_FILE = """
path = {source!r}  # from the folder in which the check ran
sys.path.append(os.path.dirname(os.path.abspath(path)))
name = os.path.basename(path).removesuffix(".py")
spec = importlib.util.spec_from_file_location(name, path)
module = importlib.util.module_from_spec(spec)
sys.modules.setdefault(name, module)
spec.loader.exec_module(module)
"""
_HASH_SEED = """
# The check hashed strings in one fixed way, so a script that is run from a file starts again.
from_file = __name__ == "__main__" and sys.orig_argv[-1] == sys.argv[0] != "-"
if from_file and "PYTHONHASHSEED" not in os.environ:
    os.environ["PYTHONHASHSEED"] = "0"
    os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])
"""
_BY_HAND = """
{name} = None  # {advice}
if {name} is None:
    raise SystemExit("set `{name}` in this script, and run it again")
"""
_AS_BEFORE = "importing is not enough, so make it and set it up as you did for the check"
_IMPORT_GET = "from graphaxioms.methods import get"


def counterexample(found: Counterexample) -> str:
    origin, axiom = found.origin, AXIOMS.get(found.axiom)
    if origin and NEEDS_SETTINGS in found.notes:
        found = replace(found, origin=(origin := replace(origin, importable=False)))
    body = None
    if origin and origin.clusters and axiom and axiom.script:
        body = _standalone(found, origin, axiom.script)
    said = [f"{phrases.headline(found)} [{found.id}]", found.violation.summary]
    lines = [line for text in said for line in textwrap.wrap(phrases.printable(text), _WIDTH)]
    # The first line is ours, since Python would read an encoding from the first two.
    comment = ["# Found by graphaxioms.", "#", *(f"# {line}" for line in lines)]
    return "\n".join([*comment, "", body or _through_the_judge(found)])


def _through_the_judge(found: Counterexample) -> str:
    """The script names the code and `judge` imports it, so nothing is imported to print it."""
    origin, imports = found.origin, ["from graphaxioms.harness import judge"]
    packages = (o for o in (origin, found.axiom_origin) if o and o.importable and o.folder != ".")
    setup = list(dict.fromkeys(map(_look_in, packages)))
    if setup:
        imports.insert(0, "import sys\n")
    if text := phrases.method_argument(found.method, origin):
        method = repr(text)
    else:
        method = "function"
        setup.append(_by_hand(method, _AS_BEFORE))
    if text := phrases.axiom_argument(found):
        axiom = repr(text)
    elif compared_with(found.axiom):
        axiom = "Agreement(get(other))"
        imports += ["from graphaxioms.harness.axioms.agreement import Agreement", _IMPORT_GET]
        setup.append(_by_hand("other", "the second method cannot be imported, so define it here"))
    else:
        axiom = "conjecture"
        setup.append(
            _by_hand(axiom, "the axiom cannot be imported, so put it here, with its @axiom")
        )
    if declared := [f"{key}={value!r}" for key, value in phrases.declared(found).items()]:
        imports.append(_IMPORT_GET)
        method = f"get({', '.join([method, *declared])})"
    case = pprint.pformat(found.case.to_json(), width=_WIDTH - 7, compact=True, sort_dicts=False)
    judging = (
        f"case = {textwrap.indent(case, ' ' * 7).lstrip()}\n"
        f"violation = judge({method}, {axiom}, case)\n"
        "assert violation is None, violation.summary"
    )
    return "\n\n".join(["\n".join(dict.fromkeys(imports)), *map(str.strip, setup), judging])


def _by_hand(name: str, advice: str) -> str:
    """Code that stops the script until the reader has set this variable."""
    return _BY_HAND.format(name=name, advice=advice)


def _standalone(found: Counterexample, origin: Origin, script: FunctionType) -> str | None:
    """None if networkx is not enough, as for an objective that it lacks."""
    values = _values(found, origin)
    wanted = list(inspect.signature(script).parameters)
    if not {*values, "clusters", "run", "graph"}.issuperset(wanted):
        return None
    imports = {"import importlib.util", "import os", "import random", "import sys"}
    adapter = _adapter(origin)
    copied = list(_copies([*filter(None, [adapter]), read, script], imports))
    arguments = ["G", *(_keyword(key, _literal(value)) for key, value in origin.parameters)]
    arguments += [_keyword(origin.seed, "seed")] if origin.seed else []
    arguments += ['weight="weight"'] * origin.takes_weight
    calling = _CALLING.format(
        call=f"{adapter.__name__ if adapter else 'function'}({', '.join(arguments)})",
        add="G.add_weighted_edges_from((*edge, 1)[:3] for edge in edges)"
        if origin.weighted
        else "G.add_edges_from(edges)",
    )
    given = "".join(f"{name}={values.get(name, name)},\n" for name in wanted)
    # A pool of the method's own may import this file again.
    main = f'if __name__ != "__mp_main__":\n    script(\n{textwrap.indent(given, " " * 8)}    )'
    head = "\n".join([*sorted(imports - {"import networkx as nx"}), "", "import networkx as nx"])
    loading = [] if adapter else [_HASH_SEED, _import(origin)]
    parts = [head, *loading, *copied[:-1], calling, copied[-1], main]
    return "\n\n\n".join(part.strip() for part in parts)


def _values(found: Counterexample, origin: Origin) -> dict[str, str]:
    """The code for each value that a script can ask for."""
    case, panels = found.case, found.violation.panels
    waited = re.fullmatch(r"It gave no answer in ([1-9]\d*|\d+\.\d+) s\.", found.violation.summary)
    kept = sorted(node for cluster in case.kept or () for node in cluster)

    def graph(value: Graph) -> str:
        """Nodes and edges in the order in which the method met them."""
        names = value.names
        edges = [
            (names[u], names[v], int(w) if w.denominator == 1 else float(w))[: 2 + origin.weighted]
            for u, v, w in value.weighted_edges
        ]
        if len(code := f"graph({list(names)!r}, {edges!r})") <= _WIDTH - 10:
            return code
        lists = (
            pprint.pformat(items, width=_WIDTH - 8, compact=True) for items in (list(names), edges)
        )
        return "graph(\n" + "".join(f"{textwrap.indent(text, '    ')},\n" for text in lists) + ")"

    def sets(clustering: Clustering | None) -> str:
        named = [[case.graph.names[node] for node in cluster] for cluster in clustering or ()]
        return f"set(map(frozenset, {named!r}))"

    values = {
        "G": graph(case.graph),
        "H": graph(case.edited_graph or case.graph),
        "subgraph": graph(case.graph.subgraph(kept)),
        "clustering": sets(case.clustering),
        "kept": sets(case.kept),
        "better": sets(panels[-1].clustering if panels else None),
        "seed": str(case.seed or 0),
        "seeds": str(list(SEEDS if origin.seed else SEEDS[:1])),
        "seconds": waited[1] if waited else str(PATIENCE * TIMEOUT),
        "connected": str(CONNECTED_ONLY in found.notes),
        "calls": str(REPEATS if case.intermittent else 1),
    }
    if series := Series.of(case):
        nodes = found.violation.largest or LARGE
        values |= {"series": repr(tuple(series)), "k": str(series.k_at(nodes))}
    if match := _OBJECTIVE.fullmatch(case.detail("objective") or ""):
        default, formula = _SCORES[match[1]]
        values["score"] = f"lambda G, parts: {formula.format(Fraction(match[2] or default))}"
    return values


def _import(origin: Origin) -> str:
    """Code that defines `function`."""
    if not origin.importable:
        return _by_hand("function", _AS_BEFORE)
    if origin.source.endswith(".py"):
        code = _FROM_FILE.format(source=origin.source)
    elif origin.source == "__main__":
        code = 'module = sys.modules["__main__"]  # paste this below its definition\n'
    else:
        code = f"{_look_in(origin)}module = importlib.import_module({origin.source!r})\n"
    for position, name in enumerate(origin.function.split(".")):
        code += f"function = getattr({'function' if position else 'module'}, {name!r})\n"
    return code


def _look_in(origin: Origin) -> str:
    return f"sys.path.append({origin.folder!r})  # from the folder in which the check ran\n"


def _adapter(origin: Origin) -> FunctionType | None:
    """The function, if it is one of this package's. Nothing else is imported."""
    package = adapters.__name__.rpartition(".")[0]
    if origin.source not in {f"{package}.{home.partition(':')[0]}" for home in BUILT_IN.values()}:
        return None
    function = getattr(importlib.import_module(origin.source), origin.function, None)
    if not isinstance(function, FunctionType):
        raise InputError(f"this version has no adapter {origin.function!r}")
    return function


def _copies(functions: list[Callable[..., Any]], imports: set[str]) -> Iterator[str]:
    """The source of each, without annotations, after that of the functions and classes it uses.

    The statements that import the modules which they use are added to `imports`.
    """
    copied: set[object] = set()

    def copy(function: Any) -> Iterator[str]:
        copied.add(function)
        (definition,) = ast.parse(textwrap.dedent(inspect.getsource(function))).body
        definition = _Unannotated().visit(definition)
        for node in ast.walk(definition):
            if isinstance(node, ast.Name) and not hasattr(builtins, node.id):
                used = getattr(function, "__globals__", {}).get(node.id)
                if isinstance(used, ModuleType):
                    alias = f" as {node.id}" * (node.id != used.__name__)
                    imports.add(f"import {used.__name__}{alias}")
                elif isinstance(used, FunctionType | type) and used not in copied:
                    yield from copy(used)
        yield ast.unparse(definition)

    for function in functions:
        yield from copy(function)


class _Unannotated(ast.NodeTransformer):
    """Annotations and decorators use names that a script lacks."""

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns, node.decorator_list = None, []
        return self.generic_visit(node)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        return ast.arg(node.arg)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST | None:
        return node.value and ast.Assign([node.target], node.value, lineno=node.lineno)


def _keyword(name: str, value: str) -> str:
    plain = name.isidentifier() and not keyword.iskeyword(name)
    return f"{name}={value}" if plain else f"**{{{name!r}: {value}}}"


def _literal(text: str) -> str:
    """A value that was no literal is left for the reader to fill in."""
    with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return repr(ast.literal_eval(text))
    return "..."
