package representer.ml;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.BiFunction;
import org.apache.hadoop.fs.Path;
import org.apache.spark.ml.param.Params;
import org.apache.spark.ml.util.DefaultParamsReader;
import org.apache.spark.ml.util.DefaultParamsWriter;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.ml.util.MLWriter;
import org.apache.spark.sql.SparkSession;
import representer.data.FileStore;
import representer.model.internal.Fitted;
import representer.model.internal.ModelFolder;
import representer.spark.HadoopStore;

/** A saved stage is Spark's own metadata/ beside data/, which is an ordinary model folder. */
final class Persistence {
  private Persistence() {}

  static final class Writer extends MLWriter {
    private final Params params;
    private final Fitted fitted;

    Writer(Params params, Fitted fitted) {
      this.params = params;
      this.fitted = fitted;
    }

    @Override
    public void saveImpl(String path) {
      try {
        new DefaultParamsWriter(params).session(sparkSession()).save(path);
        ModelFolder.save(fitted, data(path, sparkSession()), false);
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }
  }

  static final class Reader<M extends Params> extends MLReader<M> {
    private final Class<M> type;
    private final BiFunction<String, Fitted, M> constructor;

    Reader(Class<M> type, BiFunction<String, Fitted, M> constructor) {
      this.type = type;
      this.constructor = constructor;
    }

    @Override
    public M load(String path) {
      DefaultParamsReader.Metadata metadata =
          DefaultParamsReader.loadMetadata(path, sparkSession(), type.getName());
      try {
        M model = constructor.apply(metadata.uid(), ModelFolder.load(data(path, sparkSession())));
        metadata.getAndSetParams(model, scala.Option.empty());
        return model;
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }
  }

  private static FileStore data(String path, SparkSession spark) throws IOException {
    return new HadoopStore(new Path(path, "data").toString(), spark.sessionState().newHadoopConf());
  }
}
