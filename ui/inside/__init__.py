"""What the gradient descent and backpropagation pages share."""
