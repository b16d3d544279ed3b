package representer.model.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import representer.BadInputException;
import representer.loss.Losses;
import representer.options.Limits;
import representer.rows.stats.Scaling;
import representer.store.Npy;
import representer.store.Storable;
import representer.store.Stored;
import representer.table.CellRules;
import representer.table.Columns;
import representer.table.FeatureNames;
import representer.table.FeatureNames.Run;
import representer.table.Input;
import representer.table.LevelNames;
import representer.table.OffsetColumns;

/** The content of model.json. The names of these components, and of theirs, are the format. */
record Manifest(
    int formatVersion,
    String method,
    Map<String, String> settings,
    Encoding encoding,
    StoredNode function,
    @Nullable Intervals calibration,
    Summary summary,
    Provenance provenance) {

  static final int FORMAT_VERSION = 2;

  record Encoding(SavedColumns columns, Scaling scaling) {}

  /**
   * Past {@link Limits#FEATURES} features, a numbered run of names is saved as one object.
   *
   * @param levels the files that hold the levels of coded categories, whose inputs list none
   */
  record SavedColumns(
      JsonArray features,
      List<String> labels,
      List<String> classes,
      boolean numericClasses,
      List<Input> inputs,
      @Nullable CellRules labelRules,
      @Nullable Map<String, ArrayFile> levels,
      @Nullable OffsetColumns offsets) {
    static SavedColumns of(Columns columns, ArrayWriter writer) throws IOException {
      List<Input> inputs = new ArrayList<>();
      Map<String, ArrayFile> levels = new TreeMap<>();
      for (Input input : columns.inputs()) {
        if (input.isCoded()) {
          byte[] names = LevelNames.of(input.levels()).toBytes();
          levels.put(
              input.name(),
              writer.write("levels" + levels.size(), Npy.wrap(names), names.length, 1));
        }
        inputs.add(input.isCoded() ? input.withLevels(List.of(""), input.rules().codes()) : input);
      }
      JsonArray features = new JsonArray();
      if (columns.features().size() <= Limits.FEATURES) {
        columns.features().forEach(features::add);
      } else {
        for (Run run : FeatureNames.of(columns.features()).runs()) {
          features.add(
              run.count() > 1 ? Json.GSON.toJsonTree(run) : new JsonPrimitive(run.name(0)));
        }
      }
      return new SavedColumns(
          features,
          columns.labels(),
          columns.classes(),
          columns.numericClasses(),
          inputs,
          columns.labelRules(),
          levels.isEmpty() ? null : levels,
          columns.offsets().isEmpty() ? null : columns.offsets());
    }

    Columns restore(ArrayReader reader) throws IOException {
      List<Input> whole = new ArrayList<>(inputs);
      for (int c = 0; c < whole.size(); c++) {
        Input input = whole.get(c);
        if (input.isCoded()) {
          ArrayFile file = Objects.requireNonNull(Objects.requireNonNull(levels).get(input.name()));
          List<String> names = LevelNames.fromBytes(Npy.unwrap(reader.bytes(file), file.rows()));
          whole.set(c, input.withLevels(names, input.rules().codes()));
        }
      }
      List<Run> runs =
          features.asList().stream()
              .map(
                  item ->
                      item.isJsonObject()
                          ? Json.GSON.fromJson(item, Run.class)
                          : Run.of(item.getAsString()))
              .toList();
      return new Columns(
          FeatureNames.ofRuns(runs),
          labels,
          classes,
          numericClasses,
          whole,
          labelRules == null ? CellRules.FORMAT_1 : labelRules,
          Objects.requireNonNullElse(offsets, OffsetColumns.NONE));
    }
  }

  record Intervals(
      long rows,
      ArrayFile radii,
      @Nullable ArrayFile region,
      @Nullable Double power,
      @Nullable ArrayFile scale) {
    static Intervals of(Calibration calibration, ArrayWriter writer) throws IOException {
      Region region = calibration.region();
      return new Intervals(
          calibration.rows(),
          writer.write("intervals", new Npy(calibration.radii(), calibration.labels())),
          region == null ? null : writer.write("region", new Npy(region.bounds(), 2)),
          calibration.residuals().power(),
          calibration.scale().isConstant()
              ? null
              : writer.write("scale", calibration.scale().toArray()));
    }

    Calibration restore(ArrayReader reader) throws IOException {
      return new Calibration(
          rows,
          reader.read(radii).values(),
          new Residuals(radii.columns(), Objects.requireNonNullElse(power, 1.0)),
          scale == null ? ErrorScale.CONSTANT : ErrorScale.of(reader.read(scale)),
          region == null ? null : new Region(reader.read(region).values()));
    }
  }

  record ArrayFile(String file, int rows, int columns, String sha256) {}

  interface ArrayWriter {
    /** Saves an array in a file whose name starts with the given one. */
    ArrayFile write(String name, byte[] file, int rows, int columns) throws IOException;

    default ArrayFile write(String name, Npy array) throws IOException {
      return write(name, array.toBytes(), array.rows(), array.columns());
    }
  }

  interface ArrayReader {
    byte[] bytes(ArrayFile file) throws IOException;

    default Npy read(ArrayFile file) throws IOException {
      return Npy.fromBytes(bytes(file), file.rows(), file.columns());
    }
  }

  /** Writes a model's arrays, and returns the manifest that names them. */
  static Manifest of(Fitted fitted, ArrayWriter writer) throws IOException {
    Calibration intervals = fitted.calibration();
    return new Manifest(
        FORMAT_VERSION,
        fitted.summary().method(),
        fitted.settings(),
        new Encoding(SavedColumns.of(fitted.columns(), writer), fitted.scaling()),
        StoredNode.of(fitted.function().store(), writer),
        intervals == null ? null : Intervals.of(intervals, writer),
        fitted.summary(),
        fitted.provenance());
  }

  /** Reads the model's arrays. Messages call the manifest by the given path. */
  Fitted restore(ArrayReader reader, Kinds kinds, String path) throws IOException {
    if (Losses.find(summary.loss()).isEmpty()) {
      throw BadInputException.of(
          "%s cannot be opened: its link is that of the loss '%s', which this release lacks: use a newer Representer",
          path, summary.loss());
    }
    StoredNode root = formatVersion == 1 ? function.fromFormat1() : function;
    return new Fitted(
        encoding.columns().restore(reader),
        encoding.scaling(),
        (FittedFunction) root.restore(reader, stored -> restore(stored, kinds, path)),
        settings,
        summary,
        provenance,
        calibration == null ? null : calibration.restore(reader));
  }

  private static Storable restore(Stored stored, Kinds kinds, String path) {
    try {
      return kinds.restore(stored);
    } catch (BadInputException unknown) {
      throw BadInputException.of("%s cannot be opened: %s", path, unknown);
    }
  }

  byte[] toBytes() {
    JsonObject json = Checksums.seal(Json.GSON.toJsonTree(this).getAsJsonObject());
    return (Json.GSON.toJson(json) + "\n").getBytes(UTF_8);
  }

  static Manifest fromBytes(byte[] bytes, String path) {
    JsonObject json = Json.GSON.fromJson(new String(bytes, UTF_8), JsonObject.class);
    JsonElement version = json == null ? null : json.get("formatVersion");
    if (json == null || version == null) {
      throw new IllegalArgumentException("it has no formatVersion");
    }
    if (version.getAsInt() > FORMAT_VERSION) {
      throw BadInputException.of(
          "%s has format version %s, and this release reads up to %s: use a newer Representer",
          path, version, FORMAT_VERSION);
    }
    return Json.GSON.fromJson(Checksums.unseal(json), Manifest.class);
  }
}
