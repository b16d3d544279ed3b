package representer.ml;

import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.ml.param.BooleanParam;
import org.apache.spark.ml.param.DoubleParam;
import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.LongParam;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.Params;
import org.apache.spark.ml.param.StringArrayParam;
import org.jspecify.annotations.Nullable;
import representer.ml.spec.ParamSpec;
import representer.ml.spec.Stage;
import representer.options.Option;
import scala.Function1;

/**
 * Makes Params from option declarations. Spark compares Params by owner and name, so an accessor
 * can make a new one on each call, and an interface can share it between estimator and model.
 */
final class OptionParams {
  private OptionParams() {}

  static String name(Option<?> option) {
    return ParamSpec.of(option).name();
  }

  static ParamSpec find(List<ParamSpec> params, String name) {
    return params.stream().filter(param -> param.name().equals(name)).findFirst().orElseThrow();
  }

  static DoubleParam doubleParam(Params owner, ParamSpec spec) {
    return new DoubleParam(owner.uid(), spec.name(), spec.doc(), new Allowed<>(spec.option()));
  }

  static IntParam integerParam(Params owner, ParamSpec spec) {
    return new IntParam(owner.uid(), spec.name(), spec.doc(), new Allowed<>(spec.option()));
  }

  static LongParam longParam(Params owner, ParamSpec spec) {
    return new LongParam(owner.uid(), spec.name(), spec.doc(), new Allowed<>(spec.option()));
  }

  static BooleanParam booleanParam(Params owner, ParamSpec spec) {
    return new BooleanParam(owner.uid(), spec.name(), spec.doc());
  }

  static Param<String> stringParam(Params owner, ParamSpec spec) {
    return new Param<>(owner, spec.name(), spec.doc(), new Allowed<>(spec.option()));
  }

  static StringArrayParam stringsParam(Params owner, ParamSpec spec) {
    return new StringArrayParam(owner, spec.name(), spec.doc());
  }

  static void setDefaults(Params owner, Stage stage) {
    for (ParamSpec spec : stage.params()) {
      spec.defaultValue().ifPresent(value -> owner.setDefault(owner.getParam(spec.name()), value));
    }
  }

  /** Sets the Params to the options that a fit recorded. */
  static void restore(Params owner, List<Option<?>> options, Map<String, String> recorded) {
    for (Option<?> option : options) {
      String text = recorded.get(option.name());
      if (text != null && !text.equals(option.fallback())) {
        option.parse(text).ifPresent(value -> owner.set(owner.getParam(name(option)), value));
      }
    }
  }

  /** Returns the text of each option whose Param has a value, keyed by the option's name. */
  static Map<String, String> values(Params owner, List<Option<?>> options) {
    Map<String, String> values = new HashMap<>();
    for (Option<?> option : options) {
      Param<Object> param = owner.getParam(name(option));
      // A method may have a default of its own for an option that was not given.
      boolean isUsual =
          !owner.isSet(param)
              && owner.isDefined(param)
              && ParamSpec.of(option).defaultValue().equals(Optional.of(owner.getOrDefault(param)));
      if (owner.isDefined(param) && !isUsual) {
        values.put(option.name(), owner.getOrDefault(param).toString());
      }
    }
    return values;
  }

  /** A copy that was serialized with its model allows anything; every fit checks again. */
  private static final class Allowed<T> implements Function1<T, Object>, Serializable {
    private static final long serialVersionUID = 1;

    private final transient @Nullable Option<?> option;

    Allowed(Option<?> option) {
      this.option = option;
    }

    @Override
    public Object apply(@Nullable T value) {
      if (option == null || value == null) {
        return value != null;
      }
      String text = value.toString();
      return (option.allowsAuto() && text.equalsIgnoreCase(Option.AUTO))
          || option.parser().apply(text).isPresent();
    }
  }
}
