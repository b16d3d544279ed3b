package representer.study.cell;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** What a study can record of a fit. */
public enum Measure {
  RISK("risk"),
  LOSS("mean training loss"),
  NORM("norm, R(f)"),
  ATOMS("atoms"),
  LAMBDA("lambda"),
  OBJECTIVE("objective"),
  GAP("relative gap"),
  SECONDS("seconds of the fit"),
  PATH_NORM("path norm"),
  WIDTH("live units in the widest layer"),
  DEPTH("depth, in weight matrices"),
  SHARED("neurons that feed several units"),
  INDEX_RANK("index rank"),
  JACOBIAN_RANK("Jacobian rank"),
  BOTTLENECK_RANK("bottleneck rank");

  private final String label;

  Measure(String label) {
    this.label = label;
  }

  public static Optional<Measure> named(String word) {
    return Stream.of(values()).filter(measure -> measure.word().equals(word)).findFirst();
  }

  /** Returns its name in job files and results. */
  public String word() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public String label() {
    return label;
  }

  /** Says whether it takes an inspection of the model, which a cell makes only when asked. */
  public boolean isInspected() {
    return compareTo(PATH_NORM) >= 0;
  }

  /** Small counts have a linear axis, and no slope. */
  public boolean isLogarithmic() {
    return compareTo(DEPTH) < 0;
  }
}
