BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('1');
CREATE TABLE answers (
	member TEXT NOT NULL, 
	round INTEGER NOT NULL, 
	given DOUBLE NOT NULL, 
	value TEXT NOT NULL, 
	PRIMARY KEY (member, round), 
	FOREIGN KEY(member) REFERENCES members (id) ON DELETE CASCADE
);
INSERT INTO "answers" VALUES('e59fcb04ca6d8ae68e2b9ee1252ed7a6',2,1.79899103934401226041e+09,'{"model":{"kind":"knn","k":3,"metric":"euclidean","kernel":"uniform","sigma":null,"scale":"none","weight_x":1.0,"weight_y":1.0,"condense":"none"},"caption":"kNN, k = 3","training":0.1,"test":0.2425}');
INSERT INTO "answers" VALUES('e59fcb04ca6d8ae68e2b9ee1252ed7a6',3,1.7989910395441269875e+09,'{"label":"dancer","right":true,"caption":"Perceptron","x":60.0,"y":180.0}');
CREATE TABLE members (
	id TEXT NOT NULL, 
	room TEXT NOT NULL, 
	nickname TEXT NOT NULL, 
	folded TEXT NOT NULL, 
	network TEXT NOT NULL, 
	seen DOUBLE NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(room) REFERENCES rooms (code) ON DELETE CASCADE, 
	UNIQUE (room, folded)
);
INSERT INTO "members" VALUES('e59fcb04ca6d8ae68e2b9ee1252ed7a6','BFGXZF','Zoë','zoë','4ZM4XtC8iydLYDJ9pE0Rj47F',0.0);
CREATE TABLE operations (
	room TEXT NOT NULL, 
	id TEXT NOT NULL, 
	PRIMARY KEY (room, id), 
	FOREIGN KEY(room) REFERENCES rooms (code) ON DELETE CASCADE
);
INSERT INTO "operations" VALUES('BFGXZF',':614101caac5d');
INSERT INTO "operations" VALUES('BFGXZF','e59fcb04ca6d8ae68e2b9ee1252ed7a6:bbabdb1e88cf');
INSERT INTO "operations" VALUES('BFGXZF',':2a47d8959d40');
INSERT INTO "operations" VALUES('BFGXZF','e59fcb04ca6d8ae68e2b9ee1252ed7a6:f8be00845733');
INSERT INTO "operations" VALUES('BFGXZF',':588e3978ccb7');
INSERT INTO "operations" VALUES('BFGXZF','e59fcb04ca6d8ae68e2b9ee1252ed7a6:66479f3dc43e');
INSERT INTO "operations" VALUES('BFGXZF',':98250d8152dc');
CREATE TABLE points (
	member TEXT NOT NULL, 
	id TEXT NOT NULL, 
	round INTEGER NOT NULL, 
	x DOUBLE NOT NULL, 
	y DOUBLE NOT NULL, 
	look INTEGER NOT NULL, 
	label TEXT NOT NULL, 
	PRIMARY KEY (member, id), 
	FOREIGN KEY(member) REFERENCES members (id) ON DELETE CASCADE
);
INSERT INTO "points" VALUES('e59fcb04ca6d8ae68e2b9ee1252ed7a6','p',1,60.0,180.0,0,'dancer');
CREATE TABLE rooms (
	code TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	invite TEXT NOT NULL, 
	network TEXT NOT NULL, 
	touched DOUBLE NOT NULL, 
	revision INTEGER NOT NULL, 
	state TEXT NOT NULL, 
	scene TEXT NOT NULL, 
	hidden TEXT NOT NULL, 
	PRIMARY KEY (code)
);
INSERT INTO "rooms" VALUES('BFGXZF','WepKyaiY__7Q8SqMn2A8nl2ZEdgSi2g_','V0ggznFK5s7yc1uw','4ZM4XtC8iydLYDJ9pE0Rj47F',1.79899103964584827428e+09,8,'{"activity":"predict","round":3,"locked":false,"frozen":false,"open":false,"revealed":true,"words":"","sheet":1,"sheet_axes":{"x":"x","y":"y","equal":true,"jitter":[0.0,0.0],"x_levels":null,"y_levels":null},"earlier":[],"shown":null}','{"version":1,"points":[{"x":63.0,"y":190.0,"label":"dancer"},{"x":55.0,"y":185.0,"label":"dancer"},{"x":75.0,"y":202.0,"label":"dancer"},{"x":50.0,"y":180.0,"label":"dancer"},{"x":57.0,"y":174.0,"label":"dancer"},{"x":85.0,"y":150.0,"label":"player"},{"x":93.0,"y":145.0,"label":"player"},{"x":75.0,"y":130.0,"label":"player"},{"x":99.0,"y":163.0,"label":"player"},{"x":100.0,"y":171.0,"label":"player"}],"classes":[{"name":"dancer","look":0},{"name":"player","look":1}],"axes":{"x":"x","y":"y","equal":true,"jitter":[0,0],"x_levels":null,"y_levels":null},"model":{"kind":"perceptron","degree":1,"l2":0.0,"rate":null,"epochs":null,"scale":"standard","order":"shuffled","batch":1,"start":{"w1":1.2345,"w2":1.0,"t":0.0,"scaled":false,"at":null}},"rivals":[],"tuning":{"knob":null,"method":"auto","folds":5},"view":{"x":[40.0,110.0],"y":[120.0,210.0]},"seed":987654,"step":null,"source":null,"about":"","probe":{"x":60.0,"y":180.0},"tab":"working","topics":["ingredients","loss","staircase","densities","fresh","curve"],"bits":[[0,0,1],[0,0,0],[1,1,1],[0,1,0]]}','{"answer":["dancer"],"classes":["dancer","player"],"caption":"Perceptron","probe":{"x":60.0,"y":180.0}}');
CREATE TABLE settings (
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "settings" VALUES('secret','abac6d471e70c7be90aaaf7a427e16c786efd2d671fe8de99940faa0773125bb');
CREATE INDEX ix_members_room ON members (room);
COMMIT;
