// The array methods that every browser has and Node 18, which Debian 12 ships, lacks.

const onCopy = (change) =>
  function (...values) {
    const copy = [...this];
    change(copy, ...values);
    return copy;
  };

Array.prototype.toReversed ??= onCopy((copy) => copy.reverse());
Array.prototype.toSpliced ??= onCopy((copy, ...values) => copy.splice(...values));
Array.prototype.with ??= onCopy((copy, index, value) => copy.splice(index, 1, value));
