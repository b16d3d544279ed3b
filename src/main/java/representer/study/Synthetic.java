package representer.study;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import representer.data.Seeds;

/**
 * An endless table drawn from a target. A row depends only on the seed and its own index, so the
 * table is the same in any layout, and StrictMath makes it the same on any machine.
 *
 * @param noise the deviation of the normal noise on y
 */
public record Synthetic(Target target, double noise, long seed) implements Serializable {
  public List<String> columns() {
    return Stream.concat(
            IntStream.rangeClosed(1, target.dimension()).mapToObj(k -> "x" + k), Stream.of("y"))
        .toList();
  }

  /** Returns x1 to xd, then y. */
  public double[] row(long index) {
    SplittableRandom random =
        new SplittableRandom(Seeds.combine(Seeds.derive(seed, "synthetic"), index));
    double[] x = target.draw(index, random);
    double radius = StrictMath.sqrt(-2 * StrictMath.log(1 - random.nextDouble()));
    double normal = radius * StrictMath.cos(2 * Math.PI * random.nextDouble());
    double[] row = Arrays.copyOf(x, x.length + 1);
    row[x.length] = target.value(x) + noise * normal;
    return row;
  }
}
