package representer.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import representer.Launcher;
import representer.model.Model;

/** A table of three features, a noisy smooth label {@code y} and three classes {@code band}. */
final class Synthetic {
  static final List<String> TWO_EXECUTORS =
      List.of(
          "--master",
          "local-cluster[2,1,2048]",
          "--conf",
          "spark.kryo.registrationRequired=true",
          // Otherwise the first executor to start may do all of a short job.
          "--conf",
          "spark.scheduler.minRegisteredResourcesRatio=1",
          "--conf",
          "spark.cores.max=2",
          "--conf",
          "spark.executor.extraJavaOptions=" + Launcher.QUICK_JVM);

  private Synthetic() {}

  static Path write(Path file, int rows) throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    List<String> lines = new ArrayList<>(List.of("a,b,c,y,band"));
    for (int i = 0; i < rows; i++) {
      double[] x = random.doubles(3, -1, 1).toArray();
      double y = Math.sin(3 * x[0]) + x[1] * x[2] + 0.3 * random.nextGaussian();
      String band = y < -0.5 ? "low" : y < 0.5 ? "middle" : "high";
      lines.add("%s,%s,%s,%s,%s".formatted(x[0], x[1], x[2], y, band));
    }
    return Files.write(file, lines);
  }

  /** Returns a saved model's predictions or probabilities at the same points each time. */
  static double[] answers(Path folder) throws IOException {
    Model model = Model.load(folder);
    SplittableRandom random = new SplittableRandom(2);
    return IntStream.range(0, 50)
        .mapToObj(i -> model.predict(random.doubles(3, -1, 1).toArray()))
        .flatMapToDouble(
            p -> Arrays.stream(model.classes().isEmpty() ? p.values() : p.probabilities()))
        .toArray();
  }
}
