package representer.table.encode;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.ToIntFunction;
import representer.BadInputException;
import representer.Message;
import representer.options.Limits;
import representer.rows.Block;
import representer.table.CellRules;
import representer.table.Cells;
import representer.table.Codes;
import representer.table.Columns;
import representer.table.Missing;

/**
 * The whole table's columns and folds, and the step from raw blocks to their indices.
 *
 * @param columns as they were read
 * @param folds the values of the fold column, if there is one
 */
public record Coding(Columns columns, List<String> folds, Codes foldCodes) implements Serializable {
  /** Even with logistic loss, words rarer than this among numbers are taken for slips. */
  private static final double LEAST_WORD_SHARE = 0.05;

  public static Coding of(Spec spec, Tally tally) {
    Labels labels = spec.labels();
    String label = labels.names().get(0);
    if (tally.rows == 0) {
      throw new BadInputException(
          tally.unlabelledRows > 0
              ? "there are no rows to fit: all %s lack a label".formatted(tally.unlabelledRows)
              : "there are no rows to fit"
                  + (spec.weight() == null ? "" : " with a weight above 0"));
    }
    refuseStrays(label, labels.kind(), tally);
    refuseUnits(label, labels.kind(), tally);
    Codes codes = Codes.of(tally.spellings, !tally.hasText);
    List<String> classes = classes(label, labels.kind(), tally, codes);
    Codes foldCodes = Codes.of(tally.folds, /* stored= */ false);
    List<String> folds = foldCodes.sortedNames(tally.folds);
    checkFolds(spec, tally, folds.size());
    List<String> features = FeatureReader.ofAll(spec.features(), tally.sizes).names();
    if (features.isEmpty()) {
      throw new BadInputException("the feature vectors are empty");
    }
    // A class is given as a double only if that is the class as it was typed.
    boolean numeric =
        !classes.isEmpty()
            && classes.stream()
                .allMatch(name -> Cells.isNumber(name) && Cells.canonical(name).equals(name));
    CellRules rules =
        new CellRules(
            spec.leniency().applyTo(Missing.USUAL).withOutliers(labels.missing().outliers()),
            classes.isEmpty() ? Codes.VALUE : codes,
            null);
    return new Coding(
        new Columns(
            features,
            labels.names(),
            classes,
            numeric,
            spec.inputs(),
            rules,
            spec.offsets().columns()),
        folds,
        foldCodes);
  }

  /** Returns none for regression. */
  private static List<String> classes(String label, Labels.Kind kind, Tally tally, Codes codes) {
    boolean asked = kind == Labels.Kind.CLASS || tally.firstWord != null;
    if (!asked && tally.numbers.size() > 2) {
      return List.of();
    }
    List<String> classes = codes.sortedNames(tally.spellings);
    if (classes.stream().allMatch(name -> Cells.flag(name).isPresent())) {
      // TRUE and true are one class, named by the spelling that sorts first.
      Set<String> seen = new HashSet<>();
      List<String> merged =
          classes.stream().filter(name -> seen.add(name.toLowerCase(Locale.ROOT))).toList();
      classes =
          merged.stream().map(Cells::flag).distinct().count() == merged.size() ? merged : classes;
    }
    if (classes.size() > Limits.CLASSES || tally.spellings.size() > Tally.MOST_SPELLINGS) {
      throw tooManyClasses(label);
    }
    if (classes.size() < 2 && asked) {
      throw BadInputException.of(
          "the label '%s' is %s in every row, and classification needs two classes",
          label, Cells.quoted(classes.get(0)));
    }
    return classes.size() < 2 ? List.of() : classes;
  }

  private static void refuseStrays(String label, Labels.Kind kind, Tally tally) {
    if (tally.firstWord == null || tally.firstNumber == null) {
      return;
    }
    boolean rareWords = tally.wordRows == 1 || tally.wordRows < LEAST_WORD_SHARE * tally.rows;
    if (kind == Labels.Kind.CLASS && !rareWords) {
      return;
    }
    boolean mostlyNumbers = 2 * tally.wordRows <= tally.rows;
    Tally.Sighting odd = mostlyNumbers ? tally.firstWord : tally.firstNumber;
    throw odd.place()
        .refuse(
            Message.of(
                "%s among %s; correct it, or %s%s",
                Cells.describe(label, odd.text()),
                mostlyNumbers ? "numbers" : "words",
                mostlyNumbers && kind != Labels.Kind.CLASS
                    ? Message.of("add --bad-rows skip, or list it in --missing")
                    : "empty the cell to leave the row out",
                rareWords ? "" : Message.of(", or give --loss logistic if all are classes")));
  }

  private static void refuseUnits(String label, Labels.Kind kind, Tally tally) {
    if (kind == Labels.Kind.EITHER
        && tally.firstWord != null
        && tally.words().size() >= ColumnSurvey.MANY_LEVELS
        && tally.words().stream().allMatch(Cells::isMeasurement)) {
      throw tally
          .firstWord
          .place()
          .refuse(
              Message.of(
                  "%s, a number with a unit; remove the units, or give --loss logistic if all are classes",
                  Cells.describe(label, tally.firstWord.text())));
    }
  }

  private static void checkFolds(Spec spec, Tally tally, int folds) {
    if (spec.fold() != null && (folds > Limits.FOLDS || tally.folds.size() > 2 * Limits.FOLDS)) {
      throw tooManyFolds(spec.fold().name());
    }
    if (spec.fold() != null && folds < 2) {
      throw BadInputException.of(
          "the fold column '%s' has one value, and needs at least 2", spec.fold().name());
    }
    if (spec.validation() != null && (tally.flaggedRows == 0 || tally.flaggedRows == tally.rows)) {
      throw BadInputException.of(
          "the validation column '%s' flags %s: it must leave rows on both sides",
          spec.validation().name(), tally.flaggedRows == 0 ? "no row" : "every row");
    }
  }

  static BadInputException tooManyClasses(String label) {
    return BadInputException.of(
        "the label '%s' has more than %s distinct values, the limit for classes",
        label, Limits.CLASSES);
  }

  static BadInputException tooManyFolds(String column) {
    return BadInputException.of(
        "the fold column '%s' has more than %s values: group them into fewer folds",
        column, Limits.FOLDS);
  }

  /** Returns the block with the table's own indices, or nothing if it has no rows. */
  public Iterator<Block> apply(RawBlock raw) {
    Block block = raw.block;
    if (block == null) {
      return Collections.emptyIterator();
    }
    if (columns.isClassification()) {
      int[] ofClass = indices(raw.spellings, columns::classOf);
      block = block.withY(Arrays.stream(raw.classes).mapToDouble(own -> ofClass[own]).toArray());
    }
    if (!folds.isEmpty()) {
      int[] ofFold = indices(raw.folds, fold -> folds.indexOf(foldCodes.name(fold)));
      block = block.withFolds(Arrays.stream(block.folds()).map(fold -> ofFold[fold]).toArray());
    }
    return List.of(block).iterator();
  }

  private static int[] indices(String[] values, ToIntFunction<String> find) {
    return Arrays.stream(values)
        .mapToInt(
            value -> {
              int index = find.applyAsInt(value);
              if (index < 0) {
                throw BadInputException.of(
                    "the table changed during the fit: %s is new", Cells.quoted(value));
              }
              return index;
            })
        .toArray();
  }
}
