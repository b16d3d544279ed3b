package representer.spark;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import representer.BadInputException;
import representer.data.Limits;

/**
 * Copies a row's features into an array.
 *
 * @param slots for each column, where each of its entries goes; negative for one that is not used
 */
record FeatureReader(List<FeatureColumn> columns, List<int[]> slots, int width)
    implements Serializable {
  private static final Pattern POSITIONAL_NAME = Pattern.compile("x1|.*_0");

  /** Takes every entry of the columns in order, given how many each has. */
  static FeatureReader ofAll(List<FeatureColumn> columns, List<Integer> sizes) {
    checkWidth(sizes.stream().mapToLong(Integer::longValue).sum());
    List<int[]> slots = new ArrayList<>();
    int width = 0;
    for (int size : sizes) {
      slots.add(IntStream.range(width, width + size).toArray());
      width += size;
    }
    return new FeatureReader(columns, slots, width);
  }

  static void checkWidth(long width) {
    if (width > Limits.FEATURES) {
      throw new BadInputException(
          "there are %s features, and the limit is %s: use fewer"
              .formatted(width, Limits.FEATURES));
    }
  }

  /**
   * Finds a model's features by name. A lone vector that has none of them goes by position if the
   * model's names are only positions, or if it was chosen and has no names.
   *
   * @param chosen whether the user named the offered columns as the features
   */
  static FeatureReader matching(
      List<FeatureColumn> offered, List<String> features, boolean chosen) {
    Map<String, Integer> missing = new LinkedHashMap<>();
    features.forEach(name -> missing.put(name, missing.size()));
    List<FeatureColumn> used = new ArrayList<>();
    List<int[]> slots = new ArrayList<>();
    for (FeatureColumn column : offered) {
      int[] found = claim(column, missing, features);
      if (Arrays.stream(found).anyMatch(slot -> slot >= 0)) {
        used.add(column);
        slots.add(found);
      }
    }
    if (missing.isEmpty()) {
      return new FeatureReader(used, slots, features.size());
    }
    if (used.isEmpty() && offered.size() == 1 && goesByPosition(offered.get(0), features, chosen)) {
      FeatureColumn only = offered.get(0);
      return ofAll(
              offered,
              List.of(only.libsvm() ? Math.min(only.size(), features.size()) : features.size()))
          .padded(features.size());
    }
    String first = missing.keySet().iterator().next();
    throw new BadInputException(
        "the model needs the feature '%s'%s, which the table lacks"
            .formatted(first, missing.size() > 1 ? " and " + (missing.size() - 1) + " more" : ""));
  }

  private FeatureReader padded(int fullWidth) {
    return new FeatureReader(columns, slots, fullWidth);
  }

  private static boolean goesByPosition(
      FeatureColumn column, List<String> features, boolean chosen) {
    boolean unnamed = column.attributes().isEmpty() && !column.libsvm();
    return column.vector() && ((chosen && unnamed) || areNumbered(features));
  }

  /** Says whether the names are only positions: x1, x2, ... or NAME_0, NAME_1, ... */
  private static boolean areNumbered(List<String> features) {
    String first = features.get(0);
    String stem = first.substring(0, Math.max(0, first.length() - 1));
    int from = first.endsWith("1") ? 1 : 0;
    return POSITIONAL_NAME.matcher(first).matches()
        && IntStream.range(0, features.size())
            .allMatch(k -> features.get(k).equals(stem + (k + from)));
  }

  /** Returns the slots of a column's entries, and strikes them off those still missing. */
  private static int[] claim(
      FeatureColumn column, Map<String, Integer> missing, List<String> features) {
    int size = column.size();
    if (column.libsvm()) {
      if (size > features.size() && areNumbered(features)) {
        throw new BadInputException(
            "the libsvm file has indices up to %s, but the model has only %s features"
                .formatted(size, features.size()));
      }
      for (int k = size; k < Limits.FEATURES; k++) {
        missing.remove(column.feature(k));
      }
    } else if (column.attributes().isEmpty()) {
      // An unnamed vector of another length is another vector, so the model sets the length.
      size = 0;
      while (missing.containsKey(column.feature(size))) {
        size++;
      }
    }
    checkWidth(column.libsvm() ? size : 0);
    return IntStream.range(0, size)
        .map(k -> Objects.requireNonNullElse(missing.remove(column.feature(k)), -1))
        .toArray();
  }

  /** Returns the names of the features, for a reader of all entries. */
  List<String> names() {
    Set<String> names = new LinkedHashSet<>();
    for (int c = 0; c < columns.size(); c++) {
      for (int k = 0; k < slots.get(c).length; k++) {
        String name = columns.get(c).feature(k);
        if (!names.add(name)) {
          throw new BadInputException(
              "two features are named '%s': rename or drop one".formatted(name));
        }
      }
    }
    return List.copyOf(names);
  }

  /** Writes a row's features from {@code into[at]} on. Padding is left as it is. */
  void read(Row row, Cursor cursor, double[] into, int at) {
    for (int c = 0; c < columns.size(); c++) {
      columns.get(c).read(row, cursor, slots.get(c), into, at);
    }
  }
}
