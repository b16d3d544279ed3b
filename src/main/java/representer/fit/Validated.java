package representer.fit;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;
import representer.Message;
import representer.feature.Rescale;
import representer.feature.Transform;
import representer.fit.tuning.Baseline;
import representer.fit.tuning.HeldOutLoss;
import representer.fit.tuning.Predictor;
import representer.loss.Scores;
import representer.model.internal.Composed;
import representer.model.internal.FittedFunction;
import representer.model.internal.Summary;
import representer.model.internal.SummaryKey;
import representer.rows.BlockMap;
import representer.rows.Rows;
import representer.rows.sample.Folds;
import representer.rows.sample.Thinning;
import representer.space.Units;
import representer.table.Columns;
import representer.table.SchemeColumns;

/**
 * A fit, with what it takes to weigh it beside others.
 *
 * @param withoutFolds for each of the scheme's first folds, a fit that has not seen the labels of
 *     the rows that it is asked for
 */
public record Validated(Outcome outcome, List<Predictor> withoutFolds) {
  /** About the most rows on which a training loss is measured, if no objective needs it. */
  private static final int MEASURED_ROWS = 1 << 12;

  /** Returns the fit as one of the features that a transform reads, if it was of those it gives. */
  public Validated behind(Transform transform) {
    BlockMap map = transform.onBlocks();
    return new Validated(
        outcome.withFunction(new Composed(transform, outcome.function())),
        withoutFolds.stream()
            .<Predictor>map(fit -> arena -> fit.open(arena).compose(map::apply))
            .toList());
  }

  /** Solves a problem, and then each of its first folds' training rows at the lambda chosen. */
  static Validated byRefitting(
      Method method, Problem problem, DoubleSupplier clock, Progress progress) {
    Outcome outcome = method.solve(problem, clock, progress);
    Columns columns = problem.table().columns();
    Columns scaled =
        columns.with(Units.of(columns.features(), problem.scaling()).names(), List.of());
    List<FittedFunction> fits = new ArrayList<>();
    for (int fold = 0; fold < problem.scheme().folds() && !Levels.defeatFolds(problem); fold++) {
      int heldOut = fold;
      Rows rows = problem.rows().map(block -> Folds.clear(Folds.trainedOn(block, heldOut)));
      Problem own =
          method
              .prepare(
                  problem.table().withScheme(rows, 0, SchemeColumns.NONE).withColumns(scaled),
                  problem
                      .settings()
                      .without(FitOptions.FOLDS)
                      .with(FitOptions.LAMBDA, outcome.lambda()))
              .withCheckpoint(problem.checkpoint().at("fold", fold));
      Outcome fit =
          InterceptOnly.suits(own)
              ? InterceptOnly.fit(own)
              : method.solve(own, clock, Progress.silent());
      fits.add(
          fit.function().isConstant()
              ? fit.function()
              : new Composed(new Rescale(own.scaling()), fit.function()));
    }
    return new Validated(outcome, fits.stream().map(Predictor::of).toList());
  }

  /** Returns the outcome of a fit that minimises no objective, and so states its training loss. */
  public static Outcome withoutObjective(
      Problem problem,
      FittedFunction function,
      long atoms,
      Map<String, Object> details,
      Summary.@Nullable Validation validation,
      boolean cutShort,
      List<Message> warnings) {
    double loss = trainingLoss(problem, function);
    Map<String, Object> all = new LinkedHashMap<>(details);
    SummaryKey.OBJECTIVE_IS.put(all, "the training loss, which is not minimised");
    List<Message> said = new ArrayList<>(warnings);
    if (validation != null && validation.error() >= validation.baseline()) {
      said.add(Outcome.NO_BETTER);
    }
    return new Outcome(
        function, 0, loss, 0, atoms, 1, Outcome.NONE, all, validation, cutShort, said);
  }

  /** Returns the mean loss on the rows, or on a sample of a large table. */
  private static double trainingLoss(Problem problem, FittedFunction function) {
    Rows sample =
        problem
            .rows()
            .map(
                Thinning.of(
                    MEASURED_ROWS,
                    (double) problem.distinctRows(),
                    problem.statistics().classShares()))
            .map(Folds::clear);
    return HeldOutLoss.score(sample, problem.loss(), Predictor.of(function), Folds.NONE).meanLoss();
  }

  /** Scores the fits without each of the first folds; null if they score no row. */
  public static Summary.@Nullable Validation validation(
      Problem problem, List<Predictor> withoutFolds) {
    Scores scores = new Scores(problem.loss());
    for (int fold = 0; fold < withoutFolds.size(); fold++) {
      Predictor fit = withoutFolds.get(fold);
      scores.merge(HeldOutLoss.score(problem.rows(), problem.loss(), fit, fold));
    }
    return validation(problem, scores, withoutFolds.size());
  }

  /** Compares scores on the first folds with a constant's; null if they are of no row. */
  public static Summary.@Nullable Validation validation(Problem problem, Scores scores, int folds) {
    if (scores.weight() == 0) {
      return null;
    }
    Baseline baseline = Baseline.of(problem.rows(), problem.loss(), problem.scheme());
    return Summary.Validation.of(
        scores, baseline.onFirstFolds(folds), problem.scheme().nameOfFirst(folds));
  }
}
