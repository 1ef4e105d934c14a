title: Checking calls against qPCR
