"""The chains that co-indexed empty elements form. networkx is slow to import, so it is loaded on use."""

from typing import TYPE_CHECKING

from eerecover.doc import Prediction

if TYPE_CHECKING:
    from networkx import DiGraph


def find_chains(predictions: list[Prediction]) -> list[set[Prediction]]:
    """Return the groups of elements that are linked to each other. An element with no link is a group of one."""
    import networkx

    return list(networkx.weakly_connected_components(_graph(predictions)))


def cut_circles(predictions: list[Prediction]) -> None:
    """Unlink the first element of any chain that leads back to itself."""
    # In a circle, each link leads to an element that links on twice more. Few sentences have such a link.
    linking_on = [
        prediction
        for prediction in predictions
        if isinstance(prediction.coindexed, Prediction) and isinstance(prediction.coindexed.coindexed, Prediction)
    ]
    if not {prediction.coindexed for prediction in linking_on}.isdisjoint(linking_on):
        import networkx

        for circle in list(networkx.simple_cycles(_graph(linking_on))):
            min(circle, key=predictions.index).coindexed = None


def _graph(predictions: list[Prediction]) -> "DiGraph[Prediction]":
    """Return the graph with an edge from each element to the one that it is co-indexed with."""
    import networkx

    graph: DiGraph[Prediction] = networkx.DiGraph()
    graph.add_nodes_from(predictions)
    for prediction in predictions:
        if isinstance(prediction.coindexed, Prediction) and prediction.coindexed in graph:
            graph.add_edge(prediction, prediction.coindexed)
    return graph
