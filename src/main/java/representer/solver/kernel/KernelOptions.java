package representer.solver.kernel;

import java.util.List;
import java.util.stream.Stream;
import representer.data.Limits;
import representer.options.Option;
import representer.solver.FitOptions;
import representer.space.KernelSpec;

/** The options of a kernel machine. */
public final class KernelOptions {
  static final String EXACT = "exact";
  static final String NYSTROM = "nystrom";
  static final String FEATURES = "features";

  public static final Option<String> KERNEL =
      Option.text(
          "kernel",
          "NAME",
          Option.AUTO,
          KernelOptions::checked,
          "One of "
              + String.join(", ", KernelSpec.names())
              + ", or a chain such as ntk:depth=2,laplace. Auto validates gaussian against laplace, and is gaussian if a bandwidth is given.");
  public static final Option<String> NETWORK =
      Option.text(
          "network",
          "DIR",
          null,
          folder -> folder,
          "The saved network whose tangent kernel to use; it makes tangent the default kernel.");
  public static final Option<String> APPROXIMATION =
      Option.choice(
          "approximation",
          List.of(EXACT, NYSTROM, FEATURES),
          "Use every row, sampled centres or random features; auto picks by size and memory.");
  public static final Option<Integer> SIZE =
      Option.integer(
          "size",
          1,
          Limits.KERNEL_SIZE,
          Option.AUTO,
          "Number of centres or random features. More is slower and more accurate.");
  public static final Option<Integer> METRIC_ROUNDS =
      Option.integer(
          "metric-rounds",
          0,
          20,
          "0",
          "Rounds of weighting distances by the fit's gradient outer product.");
  public static final Option<Double> METRIC_POWER =
      Option.number(
          "metric-power",
          "a number above 0 and at most 2",
          power -> power > 0 && power <= 2,
          "0.5",
          "Power of the gradient outer product that weights squared distances.");

  public static final List<Option<?>> ALL =
      Stream.concat(
              Stream.<Option<?>>of(
                  KERNEL,
                  KernelSpec.BANDWIDTH,
                  KernelSpec.NU,
                  KernelSpec.DEGREE,
                  KernelSpec.DEPTH,
                  NETWORK,
                  APPROXIMATION,
                  SIZE,
                  METRIC_ROUNDS,
                  METRIC_POWER),
              FitOptions.ALL.stream())
          .toList();

  private KernelOptions() {}

  private static String checked(String kernel) {
    KernelSpec.parse(kernel);
    return kernel;
  }
}
