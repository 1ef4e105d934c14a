title: Calls between real groups
