// AC | needs Unix
const deep = (left) => (left === 0 ? 3 : Math.max(deep(left - 1), 0));
console.log(deep(100000));
