"""Looking inside gradient descent and backpropagation, by calling the code that trains."""
