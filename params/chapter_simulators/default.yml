title: Does the ranking depend on the simulator?
