package representer.method.sparse.lasso;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import representer.Message;
import representer.fit.Outcome;
import representer.fit.Problem;
import representer.fit.tuning.HeldOutLoss;
import representer.fit.tuning.PathPoint;
import representer.method.sparse.PathReport;
import representer.method.sparse.path.PathGrid;
import representer.method.sparse.path.PathOptions;
import representer.model.internal.AtomExpansion;
import representer.model.internal.SummaryKey;
import representer.options.Limits;
import representer.options.Settings;

/**
 * Turns a path into a model and its summary.
 *
 * @param results for the first steps of the path, or none
 * @param wanted the step to keep, if the path got that far
 */
record LassoReport(
    Problem problem,
    LassoSetup setup,
    List<PathPoint<LassoSolution>> path,
    List<HeldOutLoss> results,
    int wanted) {
  static Map<String, Object> dictionary(Settings settings, LassoSetup setup) {
    Map<String, Object> details = new LinkedHashMap<>();
    details.put("dictionary", settings.get(LassoOptions.DICTIONARY));
    SummaryKey.SIZE.put(details, setup.dictionary().size());
    return details;
  }

  Outcome outcome(
      @Nullable PathPoint<LassoSolution> top, int scans, boolean overflowed, boolean cutShort) {
    int chosen = Math.min(wanted, path.size() - 1);
    PathPoint<LassoSolution> point = path.get(chosen);
    PathReport<LassoSolution> summary = new PathReport<>(problem, path, results, chosen);
    Map<String, Object> details = dictionary(problem.settings(), setup);
    if (top != null && top.gap() < 1) {
      SummaryKey.ALL_ZERO_LAMBDA.put(details, top.lambda());
    }
    details.put("scans", (long) scans);
    summary.addTo(details);
    Optional<Double> limit = problem.settings().find(PathOptions.MAX_LOSS);
    boolean reached =
        limit
            .map(
                most ->
                    point.loss() <= most
                        && (point.norm() == 0 || point.loss() >= most * (1 - problem.tolerance())))
            .orElse(chosen == wanted);
    return summary.outcome(
        function(chosen),
        reached,
        Outcome.PROVED,
        details,
        setup.baseline(),
        cutShort,
        warnings(summary, overflowed, cutShort));
  }

  private List<Message> warnings(
      PathReport<LassoSolution> summary, boolean overflowed, boolean cutShort) {
    int chosen = summary.chosen();
    List<Message> warnings = new ArrayList<>();
    // Validation may fill the working set well past the best lambda, which does no harm.
    if (overflowed
        && (!PathGrid.isOpenEnded(problem.settings())
            || chosen < wanted
            || chosen + 2 >= results.size())) {
      warnings.add(
          Message.of(
              "the path ended where it needed more than %s atoms at once%s",
              setup.sizes().mostAtoms(),
              setup.sizes().mostAtoms() < Limits.WORKING_ATOMS
                  ? "; more memory allows more"
                  : ", the limit"));
    } else if (!cutShort) {
      summary.endedTooSoon().ifPresent(warnings::add);
    }
    long unproved = path.stream().filter(point -> point.gap() > problem.tolerance()).count();
    if (unproved > 0 && !cutShort && path.get(chosen).gap() <= problem.tolerance()) {
      warnings.add(Message.of("other lambdas of the path whose gap is above --tol: %s", unproved));
    }
    return warnings;
  }

  private AtomExpansion function(int chosen) {
    Indices used = new Indices(Indices.union(path.stream().map(point -> point.function().atoms())));
    List<AtomExpansion.Step> steps =
        path.stream()
            .map(PathPoint::function)
            .map(
                each ->
                    new AtomExpansion.Step(
                        Arrays.stream(each.atoms()).mapToInt(used::placeOf).toArray(),
                        each.coefficients(),
                        setup.intercept(each)))
            .toList();
    return new AtomExpansion(
        Arrays.stream(used.numbers()).mapToObj(setup.dictionary()::atom).toList(), steps, chosen);
  }
}
