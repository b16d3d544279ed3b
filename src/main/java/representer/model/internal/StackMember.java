package representer.model.internal;

import org.jspecify.annotations.Nullable;

/**
 * One fit that {@code fit auto} tried. Its component names are JSON keys that users rely on.
 *
 * @param weight in the model; 0 if it was left out
 * @param error on the rows that the stack was validated on, in the same metric; null if none were
 * @param gap with {@code gapKind}, that of its own problem
 */
public record StackMember(
    String method,
    double weight,
    @Nullable Double error,
    double lambda,
    long atoms,
    double gap,
    String gapKind,
    double seconds) {}
