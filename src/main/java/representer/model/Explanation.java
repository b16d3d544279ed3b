package representer.model;

import java.util.Map;

/**
 * How one prediction differs from that for a reference row, whose numbers are at their means and
 * whose categories are at their commonest levels.
 *
 * @param output the label, or the level of a quantile
 * @param baseline the reference row's value
 * @param contributions by raw column, in the order of {@link Model#features()}
 * @param sum says what the baseline and the contributions add up to: the prediction, or its link
 * @param method says whether they are exact Shapley values or sampled ones
 */
public record Explanation(
    String output, double baseline, Map<String, Double> contributions, String sum, String method) {}
