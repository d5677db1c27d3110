"""Live demonstrations. `lab.display.lessons` has their public names."""
