package representer.table.encode;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import representer.BadInputException;
import representer.Message;
import representer.options.Limits;
import representer.rows.Block;
import representer.rows.BlockBuilder;
import representer.rows.SparseRows;
import representer.rows.sample.Folds;
import representer.table.Cells;
import representer.table.Codes;
import representer.table.Cursor;
import representer.table.Missing;
import representer.table.Numeral;
import representer.table.Pull;
import representer.table.RawRow;

/** Turns one task's rows into raw blocks, and refuses each cell that no fit could use. */
public final class RawReader extends Pull<RawBlock> {
  /** What cannot be made until a row shows how long its vectors are. */
  private record Buffers(List<Integer> sizes, FeatureReader reader, BlockBuilder builder) {}

  private final Spec spec;
  private final Iterator<RawRow> rows;
  private final Cursor cursor = new Cursor();
  private final double[] y;
  private final Map<Object, Integer> classes = new LinkedHashMap<>();
  private final Map<String, Integer> folds = new LinkedHashMap<>();
  private IntStream.Builder rowClasses = IntStream.builder();
  private Tally tally = new Tally();
  private @Nullable Buffers buffers;

  public RawReader(Spec spec, Iterator<RawRow> rows) {
    this.spec = spec;
    this.rows = rows;
    this.y = new double[spec.labels().columns().size()];
  }

  @Override
  protected @Nullable RawBlock pull() {
    if (tally.needsSurvey || !rows.hasNext()) {
      return null;
    }
    tally = new Tally();
    classes.clear();
    folds.clear();
    rowClasses = IntStream.builder();
    while ((buffers == null || !buffers.builder().isFull())
        && !tally.needsSurvey
        && rows.hasNext()) {
      add(cursor.moveTo(rows.next()));
    }
    String[] spellings = classes.keySet().stream().map(Codes::spelling).toArray(String[]::new);
    tally.spellings.addAll(List.of(spellings));
    tally.folds.addAll(folds.keySet());
    return new RawBlock(
        buffers == null || buffers.builder().isEmpty() ? null : settled(buffers.builder().take()),
        rowClasses.build().toArray(),
        spellings,
        folds.keySet().toArray(String[]::new),
        tally);
  }

  /** Gives a block the kind that the whole table is likely to have, and counts it. */
  private Block settled(Block block) {
    SparseRows sparse = block.sparse();
    tally.entries = sparse == null ? block.x().length : sparse.entries();
    if (sparse != null && !Width.favoursSparse(block.width(), block.rows(), tally.entries)) {
      return block.toDense();
    }
    tally.sparseRows = sparse == null ? 0 : block.rows();
    return block;
  }

  private Buffers buffersFor(RawRow row) {
    List<Integer> sizes =
        spec.features().stream().map(column -> column.sizeIn(row, cursor)).toList();
    Width.check(sizes.stream().mapToLong(Integer::longValue).sum(), spec.intake().sparse());
    FeatureReader reader = FeatureReader.ofAll(spec.features(), sizes);

    return new Buffers(
        sizes, reader, new BlockBuilder(reader.width(), y.length, spec.storage(reader.width())));
  }

  private void add(RawRow row) {
    if (spec.labels().lacksOne(row)) {
      tally.unlabelledRows++;
      return;
    }
    double weight = spec.weightOf(row, cursor);
    double offset =
        weight == 0 ? 0 : spec.offsets().ofLabelled(row, cursor, spec.labels().columns());
    if (weight == 0 || offset == Double.NEGATIVE_INFINITY) {
      return;
    }
    if (buffers == null) {
      buffers = buffersFor(row);
    }
    try {
      buffers.reader().read(row, cursor, buffers.builder());
    } catch (BadInputException refusal) {
      if (spec.settled()) {
        throw refusal;
      }
      tally.needsSurvey = true;
      return;
    }
    for (int j = 0; j < y.length; j++) {
      ScalarColumn label = spec.labels().columns().get(j);
      y[j] =
          spec.labels().kind() == Labels.Kind.NUMBER
              ? numericLabel(label, row)
              : possibleClass(label, row);
    }
    spec.scheme().read(row, cursor, tally.timeForms, buffers.builder());
    if (!spec.offsets().isEmpty()) {
      buffers.builder().putOffset(offset);
    }
    buffers.builder().endRow(y, 0, weight, fold(row));
    tally.sizes = buffers.sizes();
    tally.rows++;
  }

  private double numericLabel(ScalarColumn label, RawRow row) {
    double value = Cells.number(label.in(row));
    if (Double.isNaN(value)) {
      throw cursor.refuse(
          Message.of(
              "%s; only a single label with logistic loss can be a class",
              Cells.notANumber(label.name(), label.in(row))));
    }
    return value;
  }

  /**
   * Returns the label's number, or 0 for a word, and notes its spelling while it may be a class.
   */
  private double possibleClass(ScalarColumn label, RawRow row) {
    Object found = Objects.requireNonNull(label.in(row));
    Object cell = found instanceof Numeral numeral ? numeral.plain() : found;
    double value = Cells.number(cell);
    boolean either = spec.labels().kind() == Labels.Kind.EITHER;
    if (Double.isNaN(value)) {
      noteWord(label, cell, either);
    } else {
      if (tally.numbers.size() <= 2) {
        tally.numbers.add(value + 0.0);
      }
      if (tally.firstNumber == null) {
        tally.firstNumber = new Tally.Sighting(cell.toString(), cursor.place());
      }
      if (either && tally.numbers.size() > 2) {
        // Without logistic loss, a third value settles that these are no classes.
        return value;
      }
    }
    tally.hasText |= !Codes.isStoredNumber(cell);
    rowClasses.add(code(classes, cell));
    if (classes.size() > Tally.MOST_SPELLINGS) {
      throw Coding.tooManyClasses(label.name());
    }
    return Double.isNaN(value) ? 0 : value;
  }

  private void noteWord(ScalarColumn label, Object cell, boolean either) {
    if (!classes.containsKey(cell)
        && (cell instanceof Number || (either && Cells.isDressedNumber(cell)))) {
      throw cursor.refuse(
          Cells.notANumber(label.name(), cell)
              .advise(
                  "; correct it, add --bad-rows skip, or give --loss logistic if it is a class"));
    }
    if (tally.firstWord == null) {
      tally.firstWord = new Tally.Sighting(Cells.word(cell), cursor.place());
    }
    tally.wordRows++;
  }

  private int fold(RawRow row) {
    ScalarColumn validation = spec.validation();
    if (validation != null) {
      boolean flagged =
          Cells.flag(validation.in(row))
              .orElseThrow(
                  () ->
                      cursor.refuse(
                          Cells.describe(validation.name(), validation.in(row))
                              + ", but a validation flag must be true/false, T/F, yes/no or 1/0"));
      tally.flaggedRows += flagged ? 1 : 0;
      return flagged ? 0 : Folds.NONE;
    }
    ScalarColumn fold = spec.fold();
    if (fold == null) {
      return Folds.NONE;
    }
    Object cell = fold.in(row);
    if (cell == null || spec.leniency().applyTo(Missing.USUAL).has(cell)) {
      throw cursor.refuse(
          Cells.describe(fold.name(), fold.in(row)) + ", but every row needs a fold");
    }
    int code = code(folds, Codes.spelling(cell));
    if (code >= 2 * Limits.FOLDS) {
      throw Coding.tooManyFolds(fold.name());
    }
    return code;
  }

  private static <T> int code(Map<T, Integer> dictionary, T value) {
    return dictionary.computeIfAbsent(value, unused -> dictionary.size());
  }
}
