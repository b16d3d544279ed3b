package representer.feature;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import representer.rows.Rows;
import representer.rows.stats.Moments;
import representer.space.Units;
import representer.table.Columns;
import representer.table.Input;

/**
 * Learns {@link LevelCodes}, for all rows and for every part of a cross-fitting from one tally.
 *
 * @param coded the categories to code, of which those that vary are found among the inputs
 * @param related whether rows have groups or times. A training row then counts only the rows that
 *     teach it, since a row to be scored will find neither its own group nor later rows.
 * @param keepsRare whether levels so rare that their means give rows away are coded
 * @param ranks whether the commonest levels are numbered too
 */
public record LevelCoder(
    Columns columns,
    List<Input> coded,
    Moments labels,
    boolean related,
    boolean keepsRare,
    boolean ranks)
    implements Transform.Learner {

  @Override
  public boolean seesLabels() {
    return true;
  }

  @Override
  public Transform fit(Rows rows, Units inputs) {
    return crossFit(rows, inputs, new CrossFitting(0)).transform();
  }

  @Override
  public CrossFitting.Result crossFit(Rows rows, Units inputs, CrossFitting parts) {
    // The least label does not depend on the layout, as a mean does in its last bits.
    double[] origins = IntStream.range(0, labels.width()).mapToDouble(labels::min).toArray();
    LevelTally.Layout layout =
        new LevelTally.Layout(categories(inputs), parts, columns.classes().size(), origins);
    ShrunkMeans means = new ShrunkMeans(layout, new LevelTally(rows, layout), keepsRare);
    List<List<LevelCodes.Coded>> training =
        IntStream.range(0, parts.parts()).mapToObj(part -> means.codes(part, related)).toList();
    List<LevelCodes.Coded> whole = means.codes(parts.parts(), related);
    float[] greatest = new float[whole.size()];
    for (List<LevelCodes.Coded> part : training) {
      for (int c = 0; c < greatest.length; c++) {
        greatest[c] = Math.max(greatest[c], part.get(c).greatestCount());
      }
    }
    List<double[]> numbers =
        ranks ? whole.stream().map(LevelCodes.Coded::ranks).toList() : List.of();
    // Training and scoring share one range of counts.
    Function<List<LevelCodes.Coded>, LevelCodes> transform =
        codes ->
            new LevelCodes(
                inputs.names().size(),
                targets(layout.targets()),
                IntStream.range(0, greatest.length)
                    .mapToObj(c -> codes.get(c).between(whole.get(c).leastCount(), greatest[c]))
                    .toList(),
                numbers,
                means.heldRows());
    return new CrossFitting.Result(
        transform.apply(whole), parts.byPart(training.stream().map(transform).toList()));
  }

  private List<Category> categories(Units inputs) {
    Map<String, Integer> places = new HashMap<>();
    inputs.names().forEach(name -> places.put(name, places.size()));
    List<Category> categories = new ArrayList<>();
    for (Input input : coded) {
      int[] own =
          input.features().stream()
              .mapToInt(name -> places.getOrDefault(name, -1))
              .filter(j -> j >= 0)
              .toArray();
      if (own.length > 0) {
        int levels = input.isCoded() ? input.levels().size() : own.length;
        categories.add(Category.of(input.name(), own[0], own.length, levels, inputs));
      }
    }
    return categories;
  }

  private List<String> targets(int count) {
    List<String> classes = columns.classes();
    return classes.isEmpty()
        ? columns.labels()
        : classes.stream()
            .skip(classes.size() - count)
            .map(name -> columns.labels().get(0) + "=" + name)
            .toList();
  }
}
