package representer.bench;

import java.util.SplittableRandom;
import representer.linalg.Arena;
import representer.linalg.Backend;
import representer.linalg.Matrix;
import representer.linalg.Parallel;
import representer.linalg.Precision;
import representer.linalg.Products;

/** Prints, as JSON, the best rate of large float matrix products on all cores at once. */
public final class Gemm {
  private static final int SIZE = 2048;
  private static final int PRODUCTS = 3;
  private static final int TRIALS = 8;

  private Gemm() {}

  public static void main(String[] arguments) {
    int cores = Runtime.getRuntime().availableProcessors();
    double[] values = new SplittableRandom(0).doubles((long) SIZE * SIZE).toArray();
    long fastest = Long.MAX_VALUE;
    try (Arena arena = new Arena()) {
      Matrix a = arena.copyOf(Precision.FLOAT, values, SIZE, SIZE);
      Matrix results = arena.matrix(Precision.FLOAT, cores * SIZE, SIZE);
      for (int trial = 0; trial < TRIALS; trial++) {
        long start = System.nanoTime();
        Parallel.forEach(
            cores,
            core -> {
              for (int i = 0; i < PRODUCTS; i++) {
                Products.multiply(1, a, false, a, false, 0, results.rowRange(core * SIZE, SIZE));
              }
            });
        fastest = Math.min(fastest, System.nanoTime() - start);
      }
    }
    double flops = 2 * Math.pow(SIZE, 3) * PRODUCTS * cores;
    System.out.println(
        "{\"blas\": \"%s\", \"gflops\": %s}".formatted(Backend.name(), flops / fastest));
  }
}
