"""The pieces of an exported script. Each does the engine's arithmetic in the engine's order.

The order matters: in float32, a last-digit difference can grow over a few hundred epochs.
"""

# Name: g(z), and g′(z) in terms of a = g(z).
ACTIVATIONS = {
    "tanh": ("np.tanh(z)", "1 - a * a"),
    "relu": ("np.maximum(z, 0)", "(a > 0).astype(a.dtype)"),
    "sigmoid": ("1 / (1 + np.exp(-np.maximum(z, -80)))", "a * (1 - a)"),
    "linear": ("z", "np.ones_like(a)"),
}
_SIGMOID = f"return {ACTIVATIONS['sigmoid'][0]}"
# Name: the bodies of h(z) and of loss(z, y), and δ at the output.
OUTPUTS = {
    "linear": ("return z", "return 0.5 * ((z - y) ** 2).sum(axis=0)", "h - y"),
    "sigmoid": (
        _SIGMOID,
        "return (np.maximum(z, 0) - y * z + np.log1p(np.exp(-np.abs(z)))).sum(axis=0)",
        "h - y",
    ),
    "softmax": (
        "e = np.exp(z - z.max(axis=0))\n    return e / e.sum(axis=0)",
        "z = z - z.max(axis=0)\n    return np.log(np.exp(z).sum(axis=0)) - (y * z).sum(axis=0)",
        "h - y",
    ),
    "sigmoid_squared": (
        _SIGMOID,
        "return 0.5 * ((hypothesis(z) - y) ** 2).sum(axis=0)",
        "(h - y) * h * (1 - h)",
    ),
}

OPENING = '''\
"""Trains a model that was set up in Theta Lab. It needs only NumPy, and holds its own data.

Theta Lab showed:
{shown}
"""

{imports}import numpy as np

{settings}
'''

HIDDEN = '''
def g(z):
    return {g}


def g_slope(a):
    """g'(z), from a = g(z)."""
    return {slope}
'''

MODEL = """
def hypothesis(z):
    {h}


def loss(z, y):
    {loss}


def with_bias(a):
    return np.vstack([np.ones((1, a.shape[1]), a.dtype), np.ascontiguousarray(a)])
"""

LINEAR_PASS = '''
def last_z(theta, x):
    return theta.reshape(SIZES[1], -1) @ x


def gradient(theta, x, y):
    """Of the mean loss. An example is a column of x and of y."""
    h = hypothesis(last_z(theta, x))
    delta = {delta}
    return (delta @ x.T).ravel() / x.shape[1]
'''

NETWORK_PASS = '''
def roll(theta):
    """The Theta matrices, with the biases in column 0, from the unrolled vector."""
    ends = np.cumsum([rows * columns for rows, columns in SHAPES])
    return [part.reshape(shape) for part, shape in zip(np.split(theta, ends), SHAPES)]


def forward(Thetas, x):
    """Each layer's a, with its bias unit, and the last z. An example is a column."""
    a = [x]
    for Theta in Thetas[:-1]:
        a.append(with_bias(g(Theta @ a[-1])))
    return a, Thetas[-1] @ a[-1]


def last_z(theta, x):
    return forward(roll(theta), x)[1]


def gradient(theta, x, y):
    """Of the mean loss, by backpropagation."""
    Thetas = roll(theta)
    a, z = forward(Thetas, x)
    h = hypothesis(z)
    deltas = [{delta}]
    for layer in range(len(Thetas) - 1, 0, -1):
        deltas.insert(0, Thetas[layer][:, 1:].T @ deltas[0] * g_slope(a[layer][1:]))
    return np.concatenate([(delta @ a_l.T).ravel() for delta, a_l in zip(deltas, a)]) / x.shape[1]
'''

ZERO_START = """
def start():
    return np.zeros(sum(rows * columns for rows, columns in SHAPES), DTYPE)
"""

RANDOM_START = """
def start():
    Thetas = []
    for layer, (units, columns) in enumerate(SHAPES):
        rng = np.random.default_rng([SEED, layer])
{draw}
        Thetas.append(Theta.ravel())
    return np.concatenate(Thetas).astype(DTYPE)
"""
UNIFORM_DRAW = "        Theta = rng.uniform(-{small}, {small}, (units, columns))"
NORMAL_DRAW = """\
        Theta = rng.standard_normal((units, columns))
        Theta[:, 1:] *= np.sqrt(2 / ({fan}))
        if layer > 0:
            Theta[:, 0] = 0"""

_RATES = """\
    m, theta = x.shape[1], start()
    is_weight = np.concatenate([np.indices(shape)[1].ravel() > 0 for shape in SHAPES])
"""

DESCENT = (
    "\ndef train(x, y):\n"
    + _RATES
    + """\
{state}    for epoch in range(1, EPOCHS + 1):
{schedule}{batches}\
{step}
    return theta
"""
)
SCHEDULE = "        alpha, lam = next(rates for until, *rates in SCHEDULE if epoch <= until)\n"
BATCHES = """\
        order = np.random.default_rng([SEED, epoch]).permutation(m)
        x_shuffled, y_shuffled = x.take(order, axis=1), y.take(order, axis=1)
        for i in range(0, m, BATCH_SIZE):
            batch = x_shuffled[:, i : i + BATCH_SIZE], y_shuffled[:, i : i + BATCH_SIZE]
"""
GRADIENT = "D = gradient(theta, {batch}) + ({lam} * is_weight / m).astype(DTYPE) * theta"
L1_GRADIENT = "D = D + (LAMBDA_1 * is_weight / m).astype(DTYPE) * np.sign(theta)"
# Name: the optimiser's first state, and its step.
STEPS = {
    "gd": ("", "theta = theta - {alpha} * D"),
    "momentum": ("    v = 0\n", "v = {momentum} * v + D\ntheta = theta - {alpha} * v"),
    "adam": (
        "    t = v = s = 0\n",
        "t += 1\n"
        "v = {beta_1} * v + (1 - {beta_1}) * D\n"
        "s = {beta_2} * s + (1 - {beta_2}) * D * D\n"
        "root = np.sqrt(s / (1 - {beta_2}**t)) + {epsilon}\n"
        "theta = theta - {alpha} / (1 - {beta_1}**t) * v / root",
    ),
}

NORMAL_EQUATION = '''
def train(x, y):
    """The normal equation, as a least-squares problem: inverting X'X would lose digits."""
    X, y, n = x[1:].T, y[0], len(x) - 1
    mean, scale = mean_and_scale(x[1:])
    rows = np.vstack([X - mean.T, np.sqrt(LAMBDA) * np.eye(n)]) / scale.T
    weights, _, rank, _ = np.linalg.lstsq(rows, np.r_[y - y.mean(), np.zeros(n)], rcond=None)
    if rank < n and LAMBDA == 0:  # many solutions fit equally well, so take the shortest
        return np.linalg.lstsq(x.T, y, rcond=None)[0]
    weights /= scale[:, 0]
    return np.r_[y.mean() - mean[:, 0] @ weights, weights]
'''

# A line that ends in "# L1" is left out when there is no L1 penalty.
LBFGS = (
    "\ndef train(x, y):\n"
    '    """L-BFGS: recent steps (s) and changes of slope (d) give the curvature."""\n'
    + _RATES
    + """\
    l1 = LAMBDA_1 * is_weight / m  # L1

    def evaluate(theta):
        l2 = lam * is_weight / m
        penalty = l2 / 2 * theta**2
        penalty += l1 * np.abs(theta)  # L1
        J = loss(last_z(theta, x), y).mean() + penalty.sum()
        return J, gradient(theta, x, y) + l2 * theta

    lam = None
    for epoch in range(1, EPOCHS + 1):
        if lam != (wanted := {lam}):
            lam, pairs = wanted, []
            J, D = evaluate(theta)
            gamma = 1 / max(np.sqrt(D @ D), 1e-12)
        slope = D
        slope = D + np.where(theta == 0, -np.clip(D, -l1, l1), l1 * np.sign(theta))  # L1
        q, shares = slope, []
        for s, d, rho in reversed(pairs):
            shares.append(rho * (s @ q))
            q = q - shares[-1] * d
        q = gamma * q
        for s, d, rho in pairs:
            q = q + (shares.pop() - rho * (d @ q)) * s
        q[(q * slope <= 0) & (l1 > 0)] = 0  # L1
        for length in 0.25 ** np.arange({backtracks}):  # shorten the step until J falls enough
            trial = theta - length * q
            trial[(trial * theta < 0) & (l1 > 0)] = 0  # L1
            new_J, new_D = evaluate(trial)
            if new_J <= J + 1e-4 * min(slope @ (trial - theta), 0):
                break
        else:
            trial, new_J, new_D = theta, J, D
        s, d = trial - theta, new_D - D
        curves_up = s @ d > 1e-10 * np.sqrt((s @ s) * (d @ d))
        pairs = [*pairs, (s, d, 1 / (s @ d) if curves_up else 0)][-{memory}:]
        gamma = s @ d / (d @ d) if curves_up else 2 * gamma
        theta, J, D = trial, new_J, new_D
    return theta
"""
)

SCALING = '''
def mean_and_scale(rows):
    """Of each row. One that never varies is left unscaled."""
    rows = np.ascontiguousarray(rows)
    mean = rows.mean(axis=1, keepdims=True)
    scale = rows.std(axis=1, keepdims=True, ddof=min(1, rows.shape[1] - 1))
    return mean, np.where(scale > 1e-13 * np.abs(mean), scale, 1.0)
'''

MAIN = """
def main():
    table = np.loadtxt(DATA.strip().splitlines(), delimiter=",", ndmin=2)
    part, target, X = table[:, 0], table[:, 1], table[:, 2:]
    training = part == 0
{prepare}
    x = with_bias(features.astype(DTYPE))
    theta = train(x.compress(training, axis=1), y.compress(training, axis=1).astype(DTYPE))

    print("epoch", EPOCHS)
    for number, name in enumerate(["train", "validation", "test"][: 3 if SHOW_TEST else 2]):
        if (rows := part == number).any():
            z = last_z(theta, x[:, rows])
            cost = float(loss(z, y[:, rows].astype(DTYPE)).mean(dtype=float){cost_scale})
            print(f"{{name}}_cost {{cost:.6g}}")
            print(f"{{name}}_error {{{error}:.6g}}")
"""
FILL = """\
known = ~np.isnan(X)  # a gap gets the mean of the training rows
fill = np.nansum(X[training], axis=0) / np.maximum(1, known[training].sum(axis=0))
X = np.where(known, X, fill)"""
POLYNOMIAL = """\
terms = [t for d in range(1, DEGREE + 1) for t in combinations_with_replacement(X.T, d)]
features = np.array([np.prod(term, axis=0) for term in terms])"""
SINES = "features = np.vstack([features, np.sin(X.T)])"
STANDARDIZE = """\
mean, scale = mean_and_scale(features[:, training])
features = (features - mean) / scale"""
STANDARDIZE_TARGET = """\
y_mean, y_scale = mean_and_scale(target[None, training])
y = (target - y_mean) / y_scale"""

CLOSING = '''
# A row for each example: its part (0 training, 1 cross-validation, 2 test), its target, its inputs.
{names}
DATA = """
{rows}
"""

if __name__ == "__main__":
    main()
'''
