"""A prior over unseen cells, learnt from many mazes. It draws its samples through `reasoner._sampler` alone."""
