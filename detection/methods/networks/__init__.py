"""The deep methods' networks in torch, for training and for GPUs. Nothing on the CPU path imports this package."""
