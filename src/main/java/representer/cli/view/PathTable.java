package representer.cli.view;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import representer.cli.call.Call;
import representer.model.internal.Fitted;
import representer.model.internal.ModelFolder;
import representer.model.internal.PathStep;
import representer.model.internal.SummaryKey;
import representer.model.internal.Term;
import representer.options.Option;
import representer.space.Units;
import representer.table.output.Output;

/** A regularisation path as a table, with a row for each lambda and term. */
public final class PathTable {
  public static final Option<String> OUTPUT =
      Option.text(
          "path-output",
          "FILE.csv",
          "Write the path of lambdas here, with a row for each lambda and term.");

  private static final List<String> SOLVED =
      List.of("lambda", "objective", "trainingLoss", "norm", "atoms", "gap");
  private static final List<String> VALIDATED = List.of("validationLoss", "standardError");

  private PathTable() {}

  /** Says where the file is, if one was asked for. */
  public static void mention(Call call, Report report) {
    call.settings().find(OUTPUT).ifPresent(path -> report.both("pathOutput", path));
  }

  /** Returns the number of rows written. */
  public static long write(Fitted fitted, Output output) {
    List<PathStep> steps = fitted.summary().list(SummaryKey.PATH);
    boolean validated = steps.stream().anyMatch(step -> step.validationLoss() != null);
    List<String> outputs = fitted.outputNames();
    List<String> header = new ArrayList<>(SOLVED);
    header.addAll(validated ? VALIDATED : List.of());
    header.add("atom");
    outputs.forEach(
        name -> header.add(outputs.size() == 1 ? "coefficient" : "coefficient_" + name));
    Units units = fitted.units();
    Stream<Object[]> rows =
        IntStream.range(0, steps.size())
            .boxed()
            .flatMap(
                s ->
                    rows(
                        cells(steps.get(s), validated),
                        fitted.function().termsOnPath(s, units),
                        outputs.size()));
    return output.readableBy(ModelFolder.readers(fitted)).writeRows(header, rows.iterator());
  }

  private static List<Object> cells(PathStep step, boolean validated) {
    return Stream.<@Nullable Object>of(
            step.lambda(),
            step.objective(),
            step.trainingLoss(),
            step.norm(),
            step.atoms(),
            step.gap(),
            step.validationLoss(),
            step.standardError())
        .limit(SOLVED.size() + (validated ? VALIDATED.size() : 0))
        .map(value -> Objects.requireNonNullElse(value, (Object) ""))
        .toList();
  }

  /** A lambda without terms keeps one row, whose atom and coefficients are empty. */
  private static Stream<Object[]> rows(List<Object> statistics, List<Term> terms, int outputs) {
    return terms.isEmpty()
        ? Stream.<Object[]>of(row(statistics, "", Collections.nCopies(outputs, "")))
        : terms.stream().map(term -> row(statistics, term.atom(), term.coefficients()));
  }

  private static Object[] row(List<Object> statistics, String atom, List<?> coefficients) {
    List<Object> cells = new ArrayList<>(statistics);
    cells.add(atom);
    cells.addAll(coefficients);
    return cells.toArray();
  }
}
