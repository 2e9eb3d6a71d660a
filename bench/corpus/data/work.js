// ES5, for Duktape: objects and closures, regular expressions, JSON, sorting and arithmetic.
/* eslint no-var: off */
var seed = 1;
function random(limit) {
  seed = seed * 16807 % 2147483647;
  return seed % limit;
}

function Tree(key) {
  this.key = key;
  this.left = this.right = null;
}
Tree.prototype.insert = function (key) {
  var side = key < this.key ? "left" : "right";
  if (this[side]) this[side].insert(key);
  else this[side] = new Tree(key);
};
Tree.prototype.height = function () {
  return 1 + Math.max(this.left ? this.left.height() : 0, this.right ? this.right.height() : 0);
};

function times(count, make) {
  var items = [];
  for (var i = 0; i < count; i++) items.push(make(i));
  return items;
}

function editDistance(a, b) {
  var row = times(b.length + 1, Number);
  for (var i = 0; i < a.length; i++) {
    var diagonal = row[0]++;
    for (var j = 0; j < b.length; j++) {
      var best = Math.min(row[j] + 1, row[j + 1] + 1, diagonal + (a[i] === b[j] ? 0 : 1));
      diagonal = row[j + 1];
      row[j + 1] = best;
    }
  }
  return row[b.length];
}

var tree = new Tree(random(1e6));
var records = times(8000, function (id) {
  tree.insert(random(1e6));
  return { id: id, name: random(1e9).toString(36), tags: [random(10), random(1000) / 8] };
});
records = JSON.parse(JSON.stringify(records));
records.sort(function (a, b) { return a.name < b.name ? -1 : a.name > b.name ? 1 : a.id - b.id; });
var text = records.map(function (record) { return record.name; }).join(" ");
var vowels = text.replace(/\b\w*?([aeiou]+)\w*/g, "$1");

[tree.height(), records[0].id, vowels.length, editDistance(text.slice(0, 400), text.slice(-400))];
