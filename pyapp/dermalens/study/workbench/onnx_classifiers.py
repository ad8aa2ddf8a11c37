"""Each fitted classifier as ONNX operators, from a matrix of rows to a column of scores."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import singledispatch
from itertools import count
from typing import Any

import numpy as np
from scipy.special import logit
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.ensemble import AdaBoostClassifier, GradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

from dermalens.study.workbench.fitting import Average, Stack, is_margin_model
from dermalens.study.workbench.neighbours import MAX_Z_SCORE, TIE_TOLERANCE, NeighbourVote
from dermalens.study.workbench.onnx_graph import FLOAT, ML_DOMAIN, Graph
from dermalens.study.workbench.perceptron import Perceptron
from dermalens.study.workbench.trees import BootstrapForest, GainRatioTree, Node, Split
from dermalens.types import Points


@singledispatch
def write_classifier(model: object, graph: Graph, rows: str) -> str:
    """Returns the name of the positive class's scores or, for an SVM, of its margins."""
    raise TypeError(f"model has no ONNX form; got {type(model).__name__}")


def _write_affine(graph: Graph, rows: str, weights: Points, bias: Points | float) -> str:
    return graph.add_node("Add", graph.add_node("MatMul", rows, weights), bias)


def _write_layer(graph: Graph, rows: str, weights: Points, bias: Points) -> str:
    return graph.add_node("Sigmoid", _write_affine(graph, rows, weights, bias))


def _write_squared_norms(graph: Graph, rows: str) -> str:
    return graph.add_node("ReduceSumSquare", rows, graph.add_integers(1))


def _write_squared_distances(graph: Graph, rows: str, references: Points) -> str:
    products = _write_affine(graph, rows, -2 * references.T, (references**2).sum(1))
    return graph.add_node("Add", products, _write_squared_norms(graph, rows))


@write_classifier.register(LogisticRegression)
@write_classifier.register(LinearDiscriminantAnalysis)
def _write_logistic(model: LogisticRegression, graph: Graph, rows: str) -> str:
    return _write_layer(graph, rows, model.coef_.T, model.intercept_)


@write_classifier.register(MLPClassifier)
def _write_mlp(model: MLPClassifier, graph: Graph, rows: str) -> str:
    for weights, bias in zip(model.coefs_, model.intercepts_, strict=True):
        rows = _write_layer(graph, rows, weights, bias)
    return rows


@write_classifier.register(Perceptron)
def _write_perceptron(model: Perceptron, graph: Graph, rows: str) -> str:
    hidden_weights, hidden_biases, output_weights, output_bias = model.parameters
    hidden = _write_layer(graph, rows, hidden_weights, hidden_biases)
    return _write_layer(graph, hidden, output_weights[:, None], output_bias)


def _write_posterior(graph: Graph, whitened: list[str], variances: Points, priors: Points) -> str:
    """For two Gaussians. `whitened` has the rows in each one's standard units."""
    distances = graph.add_node("Sub", *(_write_squared_norms(graph, each) for each in whitened))
    constants = np.log(priors) - np.log(variances).sum(1) / 2
    return _write_layer(graph, distances, np.array([[0.5]]), np.diff(constants))


@write_classifier.register(GaussianNB)
def _write_naive_bayes(model: GaussianNB, graph: Graph, rows: str) -> str:
    whitened = [
        graph.add_node("Div", graph.add_node("Sub", rows, mean), np.sqrt(variance))
        for mean, variance in zip(model.theta_, model.var_, strict=True)
    ]
    return _write_posterior(graph, whitened, model.var_, model.class_prior_)


@write_classifier.register(QuadraticDiscriminantAnalysis)
def _write_quadratic(model: QuadraticDiscriminantAnalysis, graph: Graph, rows: str) -> str:
    whitened = [
        # The symmetric root does not depend on the signs that LAPACK gives the eigenvectors.
        graph.add_node("MatMul", graph.add_node("Sub", rows, mean), axes / variances**0.5 @ axes.T)
        for mean, axes, variances in zip(
            model.means_, model.rotations_, model.scalings_, strict=True
        )
    ]
    return _write_posterior(graph, whitened, np.array(model.scalings_), model.priors_)


@write_classifier.register(LinearSVC)
def _write_linear_svm(model: LinearSVC, graph: Graph, rows: str) -> str:
    return _write_affine(graph, rows, model.coef_.T, model.intercept_)


@write_classifier.register(SVC)
def _write_kernel_svm(model: SVC, graph: Graph, rows: str) -> str:
    vectors, gamma = model.support_vectors_, model._gamma  # `gamma` itself reads "scale"
    if model.kernel == "poly":
        products = _write_affine(graph, rows, gamma * vectors.T, model.coef0)
        kernel = graph.add_node("Pow", products, model.degree)
    else:
        distances = _write_squared_distances(graph, rows, vectors)
        kernel = graph.add_node("Exp", graph.add_node("Mul", distances, -gamma))
    return _write_affine(graph, kernel, model.dual_coef_.T, model.intercept_)


def _write_chebyshev_distances(graph: Graph, rows: str, references: Points) -> str:
    """One column at a time, so that memory does not grow with the number of features."""
    body = Graph("scan")
    gaps = body.add_node("Abs", body.add_node("Sub", "column", "reference_column"))
    body.add_node("Max", "largest", gaps, outputs=["updated"])
    zeros = graph.add_node("Mul", _write_squared_norms(graph, rows), np.zeros(len(references)))
    columns = graph.add_node("Unsqueeze", graph.add_node("Transpose", rows), graph.add_integers(2))
    inputs = dict.fromkeys(("largest", "column", "reference_column"))
    return graph.add_node(
        "Scan",
        *(zeros, columns, references.T[:, None]),
        num_scan_inputs=2,
        body=body.serialise(inputs, {"updated": None}),
    )


def _write_neighbour_distances(model: NeighbourVote, graph: Graph, rows: str) -> str:
    add, references = graph.add_node, model.references
    width = references.shape[1]
    if model.distance == "euclidean":
        return add("Div", _write_squared_distances(graph, rows, references), width)
    upper = add("Sigmoid", add("Clip", rows, -MAX_Z_SCORE, MAX_Z_SCORE))
    shares = add("Div", add("Concat", upper, add("Sub", 1, upper), axis=1), width / 2)
    if model.distance == "kolmogorov":
        cumulative = add("CumSum", shares, add("Squeeze", graph.add_integers(1)))
        return _write_chebyshev_distances(graph, cumulative, references.cumsum(1))
    if model.distance == "bhattacharyya":
        return add("Neg", add("Log", add("MatMul", add("Sqrt", shares), np.sqrt(references).T)))
    # The row's own entropy is the same for every reference, and cannot change their order.
    return add("MatMul", shares, -np.log(references * width).T)


@write_classifier.register(NeighbourVote)
def _write_neighbour_vote(model: NeighbourVote, graph: Graph, rows: str) -> str:
    add, distances = graph.add_node, _write_neighbour_distances(model, graph, rows)
    neighbour_count = graph.add_integers(model.neighbour_count)
    nearest = add("TopK", distances, neighbour_count, largest=0, outputs=["nearest", "indices"])
    limit = add("Add", add("ReduceMax", nearest, graph.add_integers(1)), TIE_TOLERANCE)
    voters = add("Cast", add("LessOrEqual", distances, limit), to=FLOAT)
    weights = (model.weights * model.labels, model.weights)
    return add("Div", *(add("MatMul", voters, each[:, None]) for each in weights))


def _convert_tree(estimator: DecisionTreeClassifier, values: Points, index: int = 0) -> Node:
    """`values` has what each node adds to the score."""
    tree = estimator.tree_
    if tree.children_left[index] < 0:
        return Node(float(values[index]), 0)
    lower, upper = (
        _convert_tree(estimator, values, children[index])
        for children in (tree.children_left, tree.children_right)
    )
    return Node(0, 0, (Split(int(tree.feature[index]), tree.threshold[index]), lower, upper))


def _list_entries(node: Node, node_id: int, ids: Iterator[int]) -> Iterator[dict[str, Any]]:
    """For each node of the tree, its entries in the attributes of TreeEnsembleRegressor."""
    split = node.branches[0] if node.branches else Split(0, 0)
    lower_id, upper_id = (next(ids), next(ids)) if node.branches else (0, 0)
    yield {
        "nodes_nodeids": node_id,
        "nodes_modes": "BRANCH_LEQ" if node.branches else "LEAF",
        "nodes_featureids": split.column,
        "nodes_values": float(split.threshold),
        "nodes_truenodeids": lower_id,
        "nodes_falsenodeids": upper_id,
    }
    if node.branches:
        yield from _list_entries(node.branches[1], lower_id, ids)
        yield from _list_entries(node.branches[2], upper_id, ids)
    else:
        yield {"target_nodeids": node_id, "target_ids": 0, "target_weights": node.score}


def _write_tree_sum(graph: Graph, rows: str, roots: Iterable[Node]) -> str:
    attributes: defaultdict[str, Any] = defaultdict(list)
    for tree_id, root in enumerate(roots):
        for entry in _list_entries(root, 0, count(1)):
            tree_key = "nodes_treeids" if "nodes_nodeids" in entry else "target_treeids"
            for key, value in (entry | {tree_key: tree_id}).items():
                attributes[key].append(value)
    return graph.add_node(f"{ML_DOMAIN}.TreeEnsembleRegressor", rows, n_targets=1, **attributes)


@write_classifier.register(GainRatioTree)
def _write_gain_ratio_tree(model: GainRatioTree, graph: Graph, rows: str) -> str:
    return _write_tree_sum(graph, rows, [model.root])


@write_classifier.register(DecisionTreeClassifier)
def _write_cart(model: DecisionTreeClassifier, graph: Graph, rows: str) -> str:
    return _write_tree_sum(graph, rows, [_convert_tree(model, model.tree_.value[:, 0, 1])])


@write_classifier.register(BootstrapForest)
def _write_forest(model: BootstrapForest, graph: Graph, rows: str) -> str:
    roots = [_convert_tree(t, t.tree_.value[:, 0, 1] / len(model.trees)) for t in model.trees]
    return _write_tree_sum(graph, rows, roots)


@write_classifier.register(GradientBoostingClassifier)
def _write_gradient_boosting(model: GradientBoostingClassifier, graph: Graph, rows: str) -> str:
    trees = model.estimators_[:, 0]
    roots = [_convert_tree(tree, model.learning_rate * tree.tree_.value[:, 0, 0]) for tree in trees]
    prior = Node(round(float(logit(model.init_.class_prior_[1])), 9) + 0.0, 0)
    return graph.add_node("Sigmoid", _write_tree_sum(graph, rows, [prior, *roots]))


@write_classifier.register(AdaBoostClassifier)
def _write_adaboost(model: AdaBoostClassifier, graph: Graph, rows: str) -> str:
    shares = model.estimator_weights_ / model.estimator_weights_.sum()
    roots = [
        _convert_tree(stump, share * np.where(stump.tree_.value[:, 0].argmax(1), 2, -2))
        for stump, share in zip(model.estimators_, shares, strict=False)  # it may stop early
    ]
    return graph.add_node("Sigmoid", _write_tree_sum(graph, rows, roots))


@write_classifier.register(Stack)
def _write_stack(model: Stack, graph: Graph, rows: str) -> str:
    outputs = [write_classifier(member, graph, rows) for member in model.members]
    offsets = [0 if is_margin_model(member) else 0.5 for member in model.members]
    centred = graph.add_node("Sub", graph.add_node("Concat", *outputs, axis=1), offsets)
    return _write_layer(graph, centred, model.coefficients[:, None], np.array([model.intercept]))


@write_classifier.register(Average)
def _write_average(model: Average, graph: Graph, rows: str) -> str:
    return graph.add_node("Mean", *(write_classifier(each, graph, rows) for each in model.members))
