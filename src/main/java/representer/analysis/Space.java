package representer.analysis;

import java.util.Map;
import representer.model.internal.Constant;
import representer.model.internal.Fitted;
import representer.model.internal.FittedFunction;
import representer.model.internal.Network;
import representer.model.internal.Network.Layer;
import representer.model.internal.ThinPlate;

/**
 * The function space of a fit, in words.
 *
 * @param norm the formula of R
 */
public record Space(String name, String norm) {
  static Space of(Fitted fitted) {
    Map<String, String> settings = fitted.settings();
    if (fitted.function() instanceof Constant) {
      return new Space("the constants", "0");
    }
    return switch (fitted.summary().method()) {
      case "kernel" ->
          new Space(
              "the RKHS of the %s kernel".formatted(fitted.summary().details().get("kernel")),
              "|f|^2 / 2");
      case "lasso" ->
          new Space(
              "the span of the %s dictionary".formatted(settings.get("dictionary")),
              Double.parseDouble(settings.getOrDefault("l1-ratio", "1")) < 1
                  ? "the elastic net of the coefficients"
                  : "the sum of the atoms' masses");
      case "spline" -> spline(fitted.function(), settings);
      case "wavelet" ->
          new Space(
              "Besov B^%s_{1,1}".formatted(settings.get("smoothness")),
              "the weighted l1 norm of the wavelet details");
      case "measure" -> new Space(variation(settings), "the sum of the atoms' masses");
      default -> network((Network) fitted.function(), Decay.of(fitted));
    };
  }

  private static Space spline(FittedFunction function, Map<String, String> settings) {
    int order = Integer.parseInt(settings.getOrDefault("order", "2"));
    if (function instanceof ThinPlate plate) {
      return plate.width() > 2
          ? new Space("the native space of Duchon's r^3", "a' K a / 2")
          : new Space("Sobolev H^2", "half the thin-plate bending energy");
    }
    return "tv".equals(settings.get("penalty"))
        ? new Space("BV^" + order, "the total variation of derivative " + (order - 1))
        : new Space("Sobolev H^" + order, "half the integral of the square of derivative " + order);
  }

  private static String variation(Map<String, String> settings) {
    return switch (settings.getOrDefault("atoms", "relu")) {
      case "sigmoid" -> "Barron's space";
      case "gaussian" -> "the bump algebra";
      case "fourier" -> "the spectral Barron space";
      default -> "Radon BV^" + (Integer.parseInt(settings.getOrDefault("power", "1")) + 1);
    };
  }

  private static Space network(Network network, Decay decay) {
    int depth = network.layers().size();
    if (depth == 1) {
      // No neuron is left, and the slopes are those of the skip connection, which is free.
      return new Space("the affine functions", "0");
    }
    String norm =
        "the mean over %s layers of the sum of squared weights%s"
            .formatted(depth, decay.penalizesBiases() ? " and hidden biases" : "");
    if (network.layers().stream().noneMatch(Layer::isRelu)) {
      return new Space("the affine functions", norm);
    }
    return new Space(depth == 2 ? "Radon BV^2" : "ReLU networks of depth " + depth, norm);
  }
}
