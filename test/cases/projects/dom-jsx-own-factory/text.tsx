const h = (type, props, ...children) => `<${type}>${children.join('')}</${type}>`;
const names = ['Ada'];
names.push('Bo');
const page = <p><b>{names}</b></p>;
console.log(page);
