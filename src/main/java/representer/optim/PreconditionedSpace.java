package representer.optim;

import breeze.generic.UFunc.InPlaceImpl2;
import breeze.generic.UFunc.InPlaceImpl3;
import breeze.generic.UFunc.UImpl2;
import breeze.linalg.NumericOps;
import breeze.linalg.support.CanCopy;
import breeze.linalg.support.CanCreateZerosLike;
import breeze.math.MutableInnerProductModule;
import breeze.math.Ring;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import representer.linalg.Vectors;
import representer.optim.PreconditionedSpace.Element;
import scala.Function1;

/**
 * Plain arrays under the inner product u' M v, as a vector space for Breeze. L-BFGS in this space
 * is L-BFGS preconditioned by M. Breeze's own DenseVector takes seconds to load, and brings in a
 * second BLAS.
 */
// Breeze tags each operator with the type of a Scala object, which Java leaves out.
@SuppressWarnings({"rawtypes", "unchecked"})
final class PreconditionedSpace implements MutableInnerProductModule<Element, Object> {
  /** A vector v, with M v if that is known. An inner product needs it of one side only. */
  static final class Element implements NumericOps<Element> {
    double[] values;
    double @Nullable [] image;

    Element(double[] values, double @Nullable [] image) {
      this.values = values;
      this.image = image;
    }

    @Override
    public Element repr() {
      return this;
    }

    private Element copy() {
      return new Element(values.clone(), image == null ? null : image.clone());
    }

    private double inner(Element other) {
      return image != null
          ? Vectors.dot(image, other.values)
          : Vectors.dot(values, Objects.requireNonNull(other.image));
    }

    private Element scale(double factor) {
      values = Vectors.times(factor, values);
      image = image == null ? null : Vectors.times(factor, image);
      return this;
    }

    private Element add(double factor, Element other) {
      Vectors.add(factor, other.values, values);
      if (image != null && other.image != null) {
        Vectors.add(factor, other.image, image);
      } else {
        image = null;
      }
      return this;
    }

    private void set(Element other) {
      Element copy = other.copy();
      values = copy.values;
      image = copy.image;
    }
  }

  @Override
  public Ring<Object> scalars() {
    return Ring.ringD();
  }

  @Override
  public Function1<Element, NumericOps<Element>> hasOps() {
    return v -> v;
  }

  @Override
  public CanCopy<Element> copy() {
    return Element::copy;
  }

  @Override
  public CanCreateZerosLike<Element, Element> zeroLike() {
    return v -> new Element(new double[v.values.length], new double[v.values.length]);
  }

  @Override
  public UImpl2 dotVV() {
    return binary(Element::inner);
  }

  @Override
  public UImpl2 addVV() {
    return binary((Element u, Element v) -> u.copy().add(1, v));
  }

  @Override
  public UImpl2 subVV() {
    return binary((Element u, Element v) -> u.copy().add(-1, v));
  }

  @Override
  public UImpl2 mulVS() {
    return binary((Element v, Double factor) -> v.copy().scale(factor));
  }

  @Override
  public InPlaceImpl2 addIntoVV() {
    return inPlace((Element u, Element v) -> u.add(1, v));
  }

  @Override
  public InPlaceImpl2 subIntoVV() {
    return inPlace((Element u, Element v) -> u.add(-1, v));
  }

  @Override
  public InPlaceImpl2 mulIntoVS() {
    return inPlace(Element::scale);
  }

  @Override
  public InPlaceImpl2 setIntoVV() {
    return inPlace(Element::set);
  }

  @Override
  public InPlaceImpl3 scaleAddVV() {
    return (u, factor, v) -> ((Element) u).add((Double) factor, (Element) v);
  }

  private static <B> UImpl2<?, Element, B, Object> binary(BiFunction<Element, B, ?> operator) {
    return operator::apply;
  }

  private static <B> InPlaceImpl2<?, Element, B> inPlace(BiConsumer<Element, B> operator) {
    return operator::accept;
  }
}
