package representer.solver.checkpoint;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonDeserializer;
import com.google.gson.JsonElement;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import representer.linalg.Vectors;

/**
 * A copy of a record, as JSON in which each real number or array of them is an index into {@code
 * arrays}. Numbers thus keep their bits, and take no time to print.
 */
record Packed(JsonElement json, List<double[]> arrays) {
  static Packed of(Record state) {
    List<double[]> arrays = new ArrayList<>();
    JsonSerializer<Double> number = writer(arrays, value -> new double[] {value});
    Gson gson =
        new GsonBuilder()
            .registerTypeAdapter(double.class, number)
            .registerTypeAdapter(Double.class, number)
            .registerTypeAdapter(
                double[].class, writer(arrays, (double[] values) -> values.clone()))
            .registerTypeAdapter(float[].class, writer(arrays, Vectors::widen))
            .create();
    return new Packed(gson.toJsonTree(state), arrays);
  }

  static long numbers(Collection<Packed> all) {
    return all.stream()
        .flatMap(each -> each.arrays().stream())
        .mapToLong(array -> array.length)
        .sum();
  }

  <T> T open(Class<T> type) {
    return new GsonBuilder()
        .registerTypeAdapter(double.class, reader(values -> values[0]))
        .registerTypeAdapter(Double.class, reader(values -> values[0]))
        .registerTypeAdapter(double[].class, reader(double[]::clone))
        .registerTypeAdapter(float[].class, reader(Packed::narrow))
        .create()
        .fromJson(json, type);
  }

  private static <T> JsonSerializer<T> writer(List<double[]> arrays, Function<T, double[]> copy) {
    return (value, type, context) -> {
      arrays.add(copy.apply(value));
      return new JsonPrimitive(arrays.size() - 1);
    };
  }

  private <T> JsonDeserializer<T> reader(Function<double[], T> copy) {
    return (index, type, context) -> copy.apply(arrays.get(index.getAsInt()));
  }

  private static float[] narrow(double[] values) {
    float[] narrow = new float[values.length];
    for (int i = 0; i < values.length; i++) {
      narrow[i] = (float) values[i];
    }
    return narrow;
  }
}
