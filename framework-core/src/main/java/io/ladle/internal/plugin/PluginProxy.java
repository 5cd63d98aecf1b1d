package io.ladle.internal.plugin;

import io.ladle.api.Pluggable;
import io.ladle.api.dialect.ColumnBinder;
import io.ladle.api.dialect.ColumnReader;
import io.ladle.api.dialect.Ordering;
import io.ladle.api.merge.Merging;
import java.io.Closeable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Proxy;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Stands for an object on the other side of the line between Ladle and a plugin, and makes its
 * owner's class loader the context loader during each call. It has all of the object's interfaces
 * from the API. Arguments and results cross the line in the same way, also inside an optional, a
 * list or one of the API's records, and what returns to its owner is itself again.
 */
final class PluginProxy implements InvocationHandler {

  /** These are called for each value, where a proxy would cost too much. */
  private static final Set<Class<?>> PER_VALUE =
      Set.of(ColumnReader.class, ColumnBinder.class, Ordering.LiteralReader.class);

  /** Whether a record can hold something to proxy. Most cannot, and are not searched. */
  private static final ClassValue<Boolean> CARRIERS =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return carries(type, new HashSet<>());
        }
      };

  private final Object target;
  private final ClassLoader owner;
  private final ClassLoader caller;

  private PluginProxy(Object target, ClassLoader owner, ClassLoader caller) {
    this.target = target;
    this.owner = owner;
    this.caller = caller;
  }

  /** A plugin's extension, for Ladle to call. */
  static Pluggable of(Pluggable extension, ClassLoader plugin) {
    return (Pluggable)
        proxy(extension, Pluggable.class, plugin, PluginProxy.class.getClassLoader());
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, @Nullable Object @Nullable [] args)
      throws Throwable {
    Class<?>[] types = method.getParameterTypes();
    for (int i = 0; args != null && i < args.length; i++) {
      args[i] = cross(args[i], types[i], caller, owner);
    }
    try {
      Object result = ContextLoader.with(owner, () -> method.invoke(target, args));
      return cross(result, method.getReturnType(), owner, caller);
    } catch (InvocationTargetException thrown) {
      throw thrown.getTargetException();
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private static @Nullable Object cross(
      @Nullable Object value, Class<?> declared, ClassLoader from, ClassLoader to)
      throws ReflectiveOperationException {
    if (value == null) {
      return null;
    }
    if (value instanceof Optional<?> optional) {
      Object crossed = cross(optional.orElse(null), Object.class, from, to);
      return crossed == optional.orElse(null) ? value : Optional.ofNullable(crossed);
    }
    if (value instanceof List<?> list) {
      List<@Nullable Object> crossed = new ArrayList<>();
      boolean same = true;
      for (Object element : list) {
        crossed.add(cross(element, Object.class, from, to));
        same &= crossed.get(crossed.size() - 1) == element;
      }
      return same ? value : Collections.unmodifiableList(crossed);
    }
    if (value instanceof Record && isApi(value.getClass()) && CARRIERS.get(value.getClass())) {
      RecordComponent[] components = value.getClass().getRecordComponents();
      Class<?>[] types = new Class<?>[components.length];
      @Nullable Object[] crossed = new Object[components.length];
      boolean same = true;
      for (int i = 0; i < components.length; i++) {
        Object component = components[i].getAccessor().invoke(value);
        types[i] = components[i].getType();
        crossed[i] = cross(component, types[i], from, to);
        same &= crossed[i] == component;
      }
      return same ? value : value.getClass().getConstructor(types).newInstance(crossed);
    }
    return declared == Object.class || declared == Closeable.class || isProxied(declared)
        ? proxy(value, declared, from, to)
        : value;
  }

  private static Object proxy(Object value, Class<?> declared, ClassLoader from, ClassLoader to) {
    if (Proxy.isProxyClass(value.getClass())
        && Proxy.getInvocationHandler(value) instanceof PluginProxy returning
        && returning.owner.equals(to)) {
      return returning.target;
    }
    Set<Class<?>> interfaces = new LinkedHashSet<>();
    addInterfaces(value.getClass(), interfaces);
    if (declared.isInterface()) {
      interfaces.add(declared);
    }
    return interfaces.isEmpty()
        ? value
        : Proxy.newProxyInstance(
            Pluggable.class.getClassLoader(),
            interfaces.toArray(Class<?>[]::new),
            new PluginProxy(value, from, to));
  }

  private static void addInterfaces(Class<?> type, Set<Class<?>> found) {
    if (isProxied(type)) {
      found.add(type);
    }
    for (Class<?> implemented : type.getInterfaces()) {
      addInterfaces(implemented, found);
    }
    if (type.getSuperclass() != null) {
      addInterfaces(type.getSuperclass(), found);
    }
  }

  private static boolean carries(Type type, Set<Type> seen) {
    if (type instanceof ParameterizedType generic) {
      return carries(generic.getRawType(), seen)
          || Stream.of(generic.getActualTypeArguments()).anyMatch(each -> carries(each, seen));
    }
    if (type instanceof Class<?> plain && plain.isRecord() && isApi(plain) && seen.add(plain)) {
      return Stream.of(plain.getRecordComponents())
          .anyMatch(component -> carries(component.getGenericType(), seen));
    }
    return type instanceof Class<?> plain && isProxied(plain);
  }

  private static boolean isProxied(Class<?> type) {
    // A plan that may ask for a merge is plain data, and must stay a record.
    return type.isInterface()
        && isApi(type)
        && !type.isSealed()
        && !PER_VALUE.contains(type)
        && type != Merging.class;
  }

  private static boolean isApi(Class<?> type) {
    return type.getName().startsWith("io.ladle.api.") && Modifier.isPublic(type.getModifiers());
  }
}
