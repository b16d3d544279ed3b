package representer.analysis;

import com.google.gson.JsonObject;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import representer.feature.ColumnWarp;
import representer.model.internal.Fitted;
import representer.model.internal.FunctionSpace;
import representer.model.internal.Json;
import representer.model.internal.Network;
import representer.model.internal.Term;
import representer.rows.Rows;
import representer.table.Table;

/**
 * What a model learned. Everything but the terms is in the model's own coordinates: the features as
 * it scales them, and the labels' units or the classes' scores.
 *
 * @param space the function space in which the summary's norm is measured
 * @param norm the summary's: R, the penalty without lambda
 * @param terms those not penalised, then the rest by falling mass; none if they say nothing
 * @param warps how a learned kernel reads each feature; otherwise none
 * @param gradients null without data
 * @param importance empty without data
 * @param points a sample of the data; null without data
 * @param network null unless the function has hidden layers
 */
public record Inspection(
    FunctionSpace space,
    double norm,
    List<Term> terms,
    List<ColumnWarp> warps,
    @Nullable Gradients gradients,
    Importance importance,
    @Nullable Points points,
    @Nullable NetworkDiagnostics network) {

  /** Inspects the model alone. */
  public static Inspection of(Fitted fitted) {
    return of(fitted, null, Importance.NONE);
  }

  /** Adds one pass over a table, dense or sparse, that has the model's features in its order. */
  public static Inspection of(Fitted fitted, Table table) {
    return ofScaled(fitted, table.rows().map(fitted.scaling()));
  }

  /** Adds one pass over rows that have been through the model's scaling. Labels are not read. */
  public static Inspection ofScaled(Fitted fitted, Rows rows) {
    InspectionSums sums = survey(fitted, rows);
    return of(fitted, sums, Importance.of(fitted, sums));
  }

  /** Inspects on a table, but spares the cost of the columns' importance. */
  public static Inspection withoutImportance(Fitted fitted, Table table) {
    return of(fitted, survey(fitted, table.rows().map(fitted.scaling())), Importance.NONE);
  }

  private static InspectionSums survey(Fitted fitted, Rows scaled) {
    return InspectionPass.run(fitted.function(), fitted.scaling().columns().length, scaled);
  }

  private static Inspection of(
      Fitted fitted, @Nullable InspectionSums sums, Importance importance) {
    Gradients gradients = sums == null ? null : Gradients.of(sums, fitted.units().names());
    return new Inspection(
        Spaces.of(fitted),
        fitted.summary().norm(),
        fitted.function().inspectedTerms(fitted.units()),
        fitted.function().warps(fitted.units()),
        gradients,
        importance,
        sums == null ? null : sums.points(),
        diagnostics(fitted, sums, gradients));
  }

  private static @Nullable NetworkDiagnostics diagnostics(
      Fitted fitted, @Nullable InspectionSums sums, @Nullable Gradients gradients) {
    Network network = fitted.function().afterTransforms().asNetwork().orElse(null);
    if (network == null || !network.hasHiddenLayer()) {
      return null;
    }
    // The survey is of the scaled features, which a network behind a transform does not read.
    return fitted.function().asNetwork().isPresent()
        ? NetworkDiagnostics.of(network, WeightDecay.of(fitted), sums, gradients)
        : NetworkDiagnostics.of(network, WeightDecay.of(fitted), null, null);
  }

  /** Returns the keys that {@code inspect --json} adds to a fit's, and {@code norm}. */
  public JsonObject toJsonObject() {
    JsonObject json = new JsonObject();
    json.addProperty("space", space.name());
    json.addProperty("norm", norm);
    json.addProperty("normFormula", space.norm());
    if (gradients != null) {
      json.add("inspected", Json.GSON.toJsonTree(Map.of("rows", gradients.rows())));
      json.addProperty("indexRank", gradients.indexRank());
      json.add("gradientSingularValues", Json.GSON.toJsonTree(gradients.singularValues()));
      json.addProperty("gradientSketched", gradients.sketched());
      json.addProperty("gradientMissedShare", gradients.missedShare());
      json.add("features", Json.GSON.toJsonTree(gradients.features()));
      json.add("gradientShares", Json.GSON.toJsonTree(gradients.shares()));
      json.add("featureImportance", Json.GSON.toJsonTree(importance.features()));
      json.add("columnImportance", Json.GSON.toJsonTree(importance.columns()));
      json.add("directions", Json.GSON.toJsonTree(gradients.directions()));
    }
    if (!warps.isEmpty()) {
      json.add("warps", Json.GSON.toJsonTree(warps));
    }
    if (network != null) {
      json.add("network", Json.GSON.toJsonTree(network));
    }
    json.add("terms", Json.GSON.toJsonTree(terms));
    return json;
  }

  public String toJson() {
    return Json.GSON.toJson(toJsonObject());
  }

  /** Returns the same with only the leading terms. */
  public Inspection top(int most) {
    return new Inspection(
        space,
        norm,
        terms.stream().limit(most).toList(),
        warps,
        gradients,
        importance,
        points,
        network);
  }
}
