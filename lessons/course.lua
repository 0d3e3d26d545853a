return course { title = "GPU programming with HIP" }
