title: Which methods keep their promise?
