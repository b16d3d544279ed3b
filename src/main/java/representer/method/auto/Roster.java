package representer.method.auto;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import representer.feature.Rescale;
import representer.fit.FitOptions;
import representer.fit.Method;
import representer.fit.Plan;
import representer.fit.Problem;
import representer.fit.Validated;
import representer.method.kernel.KernelMethod;
import representer.method.network.NetworkMethod;
import representer.method.sparse.lasso.LassoMethod;
import representer.rows.stats.Scaling;

/**
 * The methods that earn their time on a table, in the order in which they are fitted.
 *
 * @param isHurried whether one is left out for want of time
 */
record Roster(Problem problem, List<Member> members, boolean isHurried) {
  static final Method LASSO = new LassoMethod();

  /** The linear lasso can compete while there are fewer points than this for each feature. */
  private static final int POINTS_A_FEATURE = 50;

  /** Beyond this many points a kernel costs many times what the networks do, and adds little. */
  private static final int KERNEL_POINTS = 200_000;

  /** With less time than these allow, the networks make better use of all of it. */
  private static final double KERNEL_SECONDS = 3;

  private static final double KERNEL_SECONDS_A_POINT = 6e-4;

  /**
   * @param share of the time, beside those of the other members
   * @param odds a factor on its weight. One network is validated, and a mean of several is better.
   * @param isOptional whether it is left out if no time is left
   */
  record Member(Method method, double share, double odds, boolean isOptional) {}

  static Roster of(Problem problem) {
    long points = problem.sampler().distinctPoints();
    boolean suitsKernel = !problem.isSparse() && points <= KERNEL_POINTS;
    boolean hasTime =
        problem.timeLimit()
            >= KERNEL_SECONDS
                + KERNEL_SECONDS_A_POINT * points / problem.rows().tasks().parallelism();
    List<Member> members = new ArrayList<>();
    if (problem.isSparse() || points < (long) POINTS_A_FEATURE * problem.width()) {
      members.add(new Member(LASSO, 0.2, 1, /* isOptional= */ false));
    }
    if (!problem.isSparse()) {

      members.add(new Member(new NetworkMethod(), 1, 1.5, /* isOptional= */ false));
      if (suitsKernel && hasTime) {
        members.add(new Member(new KernelMethod(), 1, 1, /* isOptional= */ true));
      }
    }
    return new Roster(problem, members, suitsKernel && !hasTime);
  }

  /** Returns the problem as a member takes it, with so many seconds or infinity. */
  Problem problemOf(Member member, double seconds) {
    Method method = member.method();
    return (readsRanks(member) ? problem : problem.withScaling(withoutRanks(problem.scaling())))
        .withSettings(
            method.resolve(FitOptions.within(problem.settings().only(method.options()), seconds)))
        .withCheckpoint(problem.checkpoint().at(method.name()));
  }

  /** Returns a member's fit as one of all the features. */
  Validated onAllFeatures(Member member, Validated fit) {
    return readsRanks(member)
        ? fit
        : fit.behind(new Rescale(withoutRanks(Scaling.identity(problem.width()))));
  }

  /** Says whether a member takes every rank, of which there may be none. */
  private boolean readsRanks(Member member) {
    return problem.isSparse()
        || member.method().embedsLevels(problem.settings().only(member.method().options()))
        || IntStream.range(0, problem.width()).noneMatch(problem::isRank);
  }

  private Scaling withoutRanks(Scaling scaling) {
    return scaling.select(
        IntStream.range(0, problem.width()).filter(j -> !problem.isRank(j)).toArray());
  }

  /** Returns the sum of the shares of this member and those after it. */
  double sharesFrom(int member) {
    return members.stream().skip(member).mapToDouble(Member::share).sum();
  }

  Plan describe(String name) {
    List<Plan> plans =
        members.stream()
            .map(
                member ->
                    member
                        .method()
                        .describe(
                            problemOf(
                                member, problem.timeLimit() * member.share() / sharesFrom(0))))
            .toList();
    return Plan.of(
        name,
        problem,
        Map.of("members", plans.stream().map(Plan::method).toList()),
        plans.get(plans.size() - 1).scheme(),
        plans.stream()
            .flatMap(plan -> plan.steps().stream().map(step -> plan.method() + ": " + step))
            .toList(),
        plans.stream().mapToLong(Plan::driverBytes).max().orElseThrow(),
        plans.stream().mapToLong(Plan::taskBytes).max().orElseThrow());
  }
}
