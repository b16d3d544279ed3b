package representer.cli.view;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import representer.analysis.EffectTable;
import representer.analysis.EffectTable.Row;
import representer.cli.call.Call;
import representer.loss.Link;
import representer.model.internal.Fitted;
import representer.model.internal.ModelFolder;
import representer.options.Option;
import representer.table.output.Output;

/** An additive model's {@link EffectTable}, as a file. */
public final class EffectsFile {
  public static final Option<String> OUTPUT =
      Option.text(
          "effects-output",
          "FILE.csv",
          "Write an additive model here, as a row for each knot and level; under a log link, with relativities.");

  private static final List<String> KEYS = List.of("column", "value", "column2", "value2");

  private EffectsFile() {}

  /** Says where the file is, if one was asked for. */
  public static void mention(Call call, Report report) {
    call.settings().find(OUTPUT).ifPresent(path -> report.both("effectsOutput", path));
  }

  /** Takes an additive model, or a constant, which has only the base row. */
  public static void write(Fitted fitted, Output output) {
    boolean multiplies = fitted.link() == Link.LOG;
    List<String> outputs = fitted.outputNames();
    List<String> header = new ArrayList<>(KEYS);
    header.add("share");
    for (String kind : multiplies ? List.of("effect", "relativity") : List.of("effect")) {
      outputs.forEach(name -> header.add(outputs.size() == 1 ? kind : kind + "_" + name));
    }
    Stream<Row> rows =
        fitted
            .function()
            .asAdditive()
            .map(function -> new EffectTable(function, fitted.columns()).rows())
            .orElseGet(() -> Stream.of(new Row(List.of(), fitted.function().at(new double[0]))));
    output
        .readableBy(ModelFolder.readers(fitted))
        .writeRows(header, rows.map(row -> line(row, multiplies)).iterator());
  }

  private static Object[] line(Row row, boolean multiplies) {
    List<Object> line = new ArrayList<>(row.cells().isEmpty() ? List.of("(base)") : List.of());
    row.cells().forEach(cell -> line.addAll(List.of(cell.name(), cell.value())));
    while (line.size() < KEYS.size()) {
      line.add("");
    }
    double share = row.cells().size() == 1 ? row.cells().get(0).share() : Double.NaN;
    line.add(Double.isNaN(share) ? "" : (Object) (float) share);
    Arrays.stream(row.effects()).forEach(line::add);
    if (multiplies) {
      Arrays.stream(row.effects()).map(Math::exp).forEach(line::add);
    }
    return line.toArray();
  }
}
