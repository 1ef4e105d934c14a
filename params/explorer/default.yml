title: Explorer
