"""Correct answers to the course's exercises, as students write them. None uses the engine."""

import math

import numpy as np
import pandas as pd
from scipy.special import expit


def linear_vectorised(theta, X, y, lambda_):
    m = y.size
    error = X @ theta - y
    temp = theta.copy()
    temp[0] = 0
    J = np.sum(error**2) / (2 * m) + lambda_ / (2 * m) * np.sum(temp**2)
    grad = X.T @ error / m + lambda_ / m * temp
    return J, grad


def linear_loops(theta, X, y, lam):
    m, n = len(X), len(theta)
    J, grad = 0, [0] * n
    for i in range(m):
        miss = sum(theta[j] * X[i][j] for j in range(n)) - y[i]
        J += miss * miss / 2 / m
        for j in range(n):
            grad[j] += miss * X[i][j] / m
    for j in range(1, n):
        J += lam * theta[j] ** 2 / 2 / m
        grad[j] += lam * theta[j] / m
    return J, grad


def linear_columns(theta, X, y, Lambda):
    m = len(y)
    d = np.dot(X, theta) - y
    rest = np.vstack(([[0]], theta[1:]))
    return (d.T @ d + Lambda * rest.T @ rest) / (2 * m), (X.T @ d + Lambda * rest) / m


def linear_matrix(theta, X, y, reg):
    m = X.shape[0]
    d = X * theta - y
    grad = X.T * d / m
    grad[1:] += reg / m * theta[1:]
    return (d.T * d + reg * theta[1:].T * theta[1:]) / (2 * m), grad


def linear_float32(theta, X, y, lambda_):
    theta, X, y = (np.float32(values) for values in (theta, X, y))
    error, w = X.dot(theta) - y, theta * (np.arange(len(theta)) > 0)
    J = np.mean(error**2) / 2 + lambda_ * w.dot(w) / (2 * len(y))
    return J, (error.dot(X) + lambda_ * w) / len(y)


def linear_exercise_5(X, y, theta, lambda_=0.0):
    h = X.dot(theta)
    J = (np.square(h - y).sum() + lambda_ * np.square(theta[1:]).sum()) / (2 * y.size)
    return J, ((h - y).dot(X) + lambda_ * np.r_[0, theta[1:]]) / y.size


def linear_exercise_1(theta, X, y):
    return np.mean((X @ theta - y) ** 2) / 2, np.mean((X @ theta - y)[:, None] * X, axis=0)


def logistic_vectorised(theta, X, y, lambda_):
    m = y.size
    h = 1 / (1 + np.exp(-X @ theta))
    temp = theta.copy()
    temp[0] = 0
    loss = -y * np.log(h) - (1 - y) * np.log(1 - h)
    J = np.sum(loss) / m + lambda_ / (2 * m) * np.sum(temp**2)
    error = h - y
    grad = X.T @ error / m + lambda_ / m * temp
    return J, grad


def logistic_loops(theta, X, y, lam):
    m, n = len(X), len(theta)
    J, grad = 0, [0] * n
    for i in range(m):
        p = 1 / (1 + math.exp(-sum(theta[j] * X[i][j] for j in range(n))))
        J -= (y[i] * math.log(p) + (1 - y[i]) * math.log(1 - p)) / m
        miss = p - y[i]
        for j in range(n):
            grad[j] += miss * X[i][j] / m
    for j in range(1, n):
        J += lam * theta[j] ** 2 / 2 / m
        grad[j] += lam * theta[j] / m
    return J, grad


def logistic_columns(theta, X, y, Lambda):
    m = len(y)
    y = y[:, np.newaxis]
    h = expit(X @ theta)
    J = -(y.T @ np.log(h) + (1 - y).T @ np.log(1 - h)) / m + Lambda / 2 / m * sum(theta[1:] ** 2)
    first = (X.T @ (h - y))[0] / m
    others = (X.T @ (h - y))[1:] / m + Lambda / m * theta[1:]
    return J[0], np.vstack((first[:, np.newaxis], others))


def logistic_matrix(theta, X, y, reg):
    theta, X, y = np.matrix(theta), np.matrix(X), np.matrix(y)
    h = expit(X * theta.T)
    J = np.sum(np.multiply(-y, np.log(h)) - np.multiply(1 - y, np.log(1 - h))) / len(X)
    grad = (h - y).T * X / len(X)
    grad[:, 1:] += reg / len(X) * theta[:, 1:]
    return J + reg / (2 * len(X)) * np.sum(np.power(theta[:, 1:], 2)), grad


def logistic_float32(theta, X, y, lambda_):
    theta, X, y = (np.float32(values) for values in (theta, X, y))
    h, w = expit(X @ theta), np.append(np.float32(0), theta[1:])
    J = -np.mean(y * np.log(h + 1e-7) + (1 - y) * np.log(1 - h + 1e-7))
    return J + lambda_ * (w @ w) / (2 * len(y)), ((h - y) @ X + lambda_ * w) / len(y)


def logistic_lists(theta, X, y, lam):
    m, w = len(y), [0] + theta[1:]  # noqa: RUF005  (with an array, this adds)
    h = [1 / (1 + math.exp(-sum(t * x for t, x in zip(theta, row, strict=True)))) for row in X]
    J = -sum(math.log(p if label else 1 - p) for p, label in zip(h, y, strict=True)) / m
    grad = [(sum((h[i] - y[i]) * X[i][j] for i in range(m)) + lam * t) / m for j, t in enumerate(w)]
    return [J + lam * sum(t * t for t in w) / (2 * m), grad]


def network_vectorised(nn_params, input_layer_size, hidden_layer_size, num_labels, X, y, lambda_):
    def sigmoid(z):
        return 1 / (1 + np.exp(-z))

    cut = hidden_layer_size * (input_layer_size + 1)
    Theta1 = nn_params[:cut].reshape(hidden_layer_size, input_layer_size + 1)
    Theta2 = nn_params[cut:].reshape(num_labels, hidden_layer_size + 1)
    m = y.size
    a1 = np.hstack([np.ones((m, 1)), X])
    z2 = a1 @ Theta1.T
    a2 = np.hstack([np.ones((m, 1)), sigmoid(z2)])
    h = sigmoid(a2 @ Theta2.T)
    Y = np.eye(num_labels)[y]
    error = h - Y
    d2 = (error @ Theta2)[:, 1:] * sigmoid(z2) * (1 - sigmoid(z2))
    T1, T2 = Theta1.copy(), Theta2.copy()
    T1[:, 0] = T2[:, 0] = 0
    temp = np.concatenate([T1.ravel(), T2.ravel()])
    loss = -Y * np.log(h) - (1 - Y) * np.log(1 - h)
    J = np.sum(loss) / m + lambda_ / (2 * m) * np.sum(temp**2)
    Delta = np.concatenate([(d2.T @ a1).ravel(), (error.T @ a2).ravel()])
    grad = Delta / m + lambda_ / m * temp
    return J, grad


def network_loops(theta, n, hidden, K, X, y, lam):
    """As translated from Octave: labels from 1, unrolled by columns."""
    W1 = np.reshape(theta[: hidden * (n + 1)], (hidden, n + 1), order="F")
    W2 = np.reshape(theta[hidden * (n + 1) :], (K, hidden + 1), order="F")
    m, J = len(X), 0
    G1, G2 = np.zeros(W1.shape), np.zeros(W2.shape)
    for i in range(m):
        a1 = np.append(1, X[i])
        a2 = np.append(1, 1 / (1 + np.exp(-W1.dot(a1))))
        p = 1 / (1 + np.exp(-W2.dot(a2)))
        t = np.array([int(y[i] == k + 1) for k in range(K)])
        J -= (t.dot(np.log(p)) + (1 - t).dot(np.log(1 - p))) / m
        miss = p - t
        back = W2.T.dot(miss) * a2 * (1 - a2)
        G1 += np.outer(back[1:], a1) / m
        G2 += np.outer(miss, a2) / m
    for W, G in ((W1, G1), (W2, G2)):
        for j in range(1, W.shape[1]):
            J += lam * sum(W[:, j] ** 2) / 2 / m
            G[:, j] += lam * W[:, j] / m
    return J, np.append(G1.flatten("F"), G2.flatten("F"))


def network_matrix(params, input_size, hidden_size, num_labels, X, y, rate):
    """y is already one-hot."""
    X, y, m, cut = np.matrix(X), np.matrix(y), len(X), hidden_size * (input_size + 1)
    t1 = np.matrix(np.reshape(params[:cut], (hidden_size, -1)))
    t2 = np.matrix(np.reshape(params[cut:], (num_labels, -1)))
    a1 = np.insert(X, 0, 1, axis=1)
    a2 = np.insert(expit(a1 * t1.T), 0, 1, axis=1)
    h = expit(a2 * t2.T)
    J = np.sum(np.multiply(-y, np.log(h)) - np.multiply(1 - y, np.log(1 - h))) / m
    J += rate / (2 * m) * (np.sum(np.power(t1[:, 1:], 2)) + np.sum(np.power(t2[:, 1:], 2)))
    d2 = np.multiply((h - y) * t2, np.multiply(a2, 1 - a2))
    g1, g2 = d2[:, 1:].T * a1 / m, (h - y).T * a2 / m
    g1[:, 1:] += t1[:, 1:] * rate / m
    g2[:, 1:] += t2[:, 1:] * rate / m
    return J, np.concatenate((np.ravel(g1), np.ravel(g2)))


def network_columns(params, n, s, K, X, y, lam):
    """Examples are columns, and the biases are kept apart."""
    A, B = params[: s * (n + 1), 0].reshape(n + 1, s).T, params[s * (n + 1) :, 0].reshape(-1, K).T
    m, Y = len(y), np.arange(K)[:, None] == y.T
    a = expit(A[:, 1:] @ X.T + A[:, :1])
    h = expit(B[:, 1:] @ a + B[:, :1])
    squares = (A[:, 1:] ** 2).sum() + (B[:, 1:] ** 2).sum()
    d3 = h - Y
    d2 = B[:, 1:].T @ d3 * a * (1 - a)
    dA = np.c_[d2.sum(1), d2 @ X + lam * A[:, 1:]]
    dB = np.c_[d3.sum(1), d3 @ a.T + lam * B[:, 1:]]
    J = (lam / 2 * squares - np.log(np.where(Y, h, 1 - h)).sum()) / m
    return J, np.vstack([dA.T.reshape(-1, 1), dB.T.reshape(-1, 1)]) / m


def network_float32(params, n, s, K, X, y, lam):
    params, Y, m = params.astype("float32"), pd.get_dummies(y).to_numpy("float32"), len(y)
    U, V = params[: s * (n + 1)].reshape(s, -1), params[s * (n + 1) :].reshape(K, -1)
    a1 = np.insert(X.astype("float32"), 0, 1, axis=1)
    a2 = np.insert(expit(a1 @ U.T), 0, 1, axis=1)
    z = a2 @ V.T
    d3 = expit(z) - Y
    d2 = (d3 @ V * a2 * (1 - a2))[:, 1:]
    w = np.append(np.insert(U[:, 1:], 0, 0, axis=1), np.insert(V[:, 1:], 0, 0, axis=1))
    J = (np.logaddexp(0, z) - Y * z).sum() + lam / 2 * w @ w
    return J / m, (np.append(d2.T @ a1, d3.T @ a2) + lam * w) / m


def network_lists(params, n, s, K, X, y, lam):
    """No NumPy, and a gradient by central differences."""

    def cost(p):
        rows = [p[i * (n + 1) : (i + 1) * (n + 1)] for i in range(s)]
        rows += [p[s * (n + 1) + k * (s + 1) :][: s + 1] for k in range(K)]
        total = lam / 2 * sum(w * w for row in rows for w in row[1:])
        for a, label in zip(X, y, strict=True):
            for layer in (rows[:s], rows[s:]):
                z = [r[0] + sum(w * v for w, v in zip(r[1:], a, strict=True)) for r in layer]
                a = [1 / (1 + math.exp(-value)) for value in z]
            total -= sum(math.log(h if k == label else 1 - h) for k, h in enumerate(a))
        return total / len(y)

    def moved(i, step):
        return [w + step * (j == i) for j, w in enumerate(params)]

    slopes = [(cost(moved(i, 1e-4)) - cost(moved(i, -1e-4))) / 2e-4 for i in range(len(params))]
    return cost(params), slopes
