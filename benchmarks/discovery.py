"""Discovery with the labels hidden, beside K-means chosen by silhouette: python benchmarks/discovery.py DATA_FOLDER"""

import numpy as np
from common import Data, one_hot, report, tables
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score

import kbshell


def measure(data: Data) -> list[float]:
    path = Data(data.name, data.header[:-1], [row[:-1] for row in data.rows]).write()
    groups = kbshell.discover(path.with_name("kb"), path).groups
    ours = np.full(len(data.rows), -1)
    for number, group in enumerate(groups):
        ours[np.array(group.members) - 2] = number
    x = one_hot(data, data)[0]
    tries = (KMeans(k, n_init=10, random_state=0).fit_predict(x) for k in range(2, 21))
    theirs = max(tries, key=lambda labels: silhouette_score(x, labels))
    scores = [adjusted_rand_score(data.labels, labels) for labels in (ours, theirs)]
    return [*scores, len(groups), theirs.max() + 1, len(set(data.labels))]


if __name__ == "__main__":
    columns = ["kbshell ARI", "K-means ARI", "kbshell groups", "K-means groups", "categories"]
    report(columns, {data.name: measure(data) for data in tables("zoo", "vote", "dermatology", "soybean")}, 2)
