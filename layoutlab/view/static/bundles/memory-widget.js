function Oe(e,t,r){for(let[a,o]of Object.entries(t))a.startsWith("on")?e.addEventListener(a.slice(2),o):o!==!1&&o!=null&&e.setAttribute(a,o===!0?"":o);return S(e,r)}function S(e,...t){e.replaceChildren();for(let r of t.flat(1/0))r!=null&&r!==!1&&e.append(r);return e}function p(e,t={},...r){return Oe(document.createElement(e),t,r)}var k=e=>e.reduce((t,r)=>t*r,1),b=e=>!!(e.tiles||e.blocks);function M({shape:e,order:t,strides:r,tiles:a=[],blocks:o=[]}){let n=t.map(l=>({axis:l,step:1,extent:e[l],stride:r?.[l]}));if(r)return n;function s(l,i){let{axis:c,step:u,extent:f}=n[l];return n[l]={axis:c,step:u*i,extent:Math.ceil(f/i)},{axis:c,step:u,extent:i}}for(let l of a){for(;n.length<l.length;)n.unshift({axis:null,step:1,extent:1});
let i=n.length-l.length;n.push(...l.map((c,u)=>s(i+u,c)))}for(let[l,i]of o.toReversed())n.splice(t.length,0,s(t.indexOf(l),i));let d=1;for(let l of n.toReversed())[l.stride,d]=[d,d*Math.max(l.extent,1)];return n}var V=({axis:e,step:t,extent:r},a)=>e===null?0:Math.floor(a[e]/t)%r;function _(e,t,r){return t.reduce((a,o)=>a+V(o,r)*o.stride,e.offset??0)}function O(e){if(!e.strides)return k(M(e).map(({
extent:r})=>r));let t=e.shape.reduce((r,a,o)=>r+Math.max(e.strides[o]*(a-1),0),1);return Math.max((e.offset??0)+t,e.extent??0)}function*j(e){for(let t=0;t<k(e);t++)yield e.map((r,a)=>Math.floor(t/k(e.slice(a+1)))%r)}function Ee(e,t){let r=t>3?4:2,a=e.tiles?.map(d=>d.map((l,i)=>Math.min(l,i===d.length-1?4:r))),o=e.blocks?.map(([d,l])=>[d,Math.min(l,4)]),n=(d,l)=>Math.max(...M(d).filter(i=>i.axis===
l).map(({step:i})=>i)),s=e.shape.map((d,l)=>{let[i,c]=[n(e,l),n({...e,tiles:a,blocks:o},l)];if(i===1)return Math.min(d,t);let u=Math.max(Math.ceil(d%i*c/i),Math.min(d%i,2)),f=d%i&&Math.min(u,c-1);return Math.min(Math.floor(d/i),f||t<3?1:2)*c+f});return{...e,shape:s,tiles:a,blocks:o}}function Ce(e,t){let r=t.map(()=>0),[a,o,n]=[0,1,1],s=e.order.filter(l=>e.strides[l]!==0&&e.shape[l]>1).toReversed(),
d=(e.offset??0)+e.shape.reduce((l,i,c)=>l+Math.min(e.strides[c]*(i-1),0),0);for(let l of[...s,null]){let i=l===null?Math.max(O(e),n):Math.abs(e.strides[l]),c=d%i,u=[c>0,i-c>n].map(f=>f?Math.ceil(o/2):0);if([a,o,d]=[a+u[0],o+u[0]+u[1],d-c],l===null)break;r[l]=o*Math.sign(e.strides[l]),a-=Math.min(r[l]*(t[l]-1),0),[o,n]=[o*t[l],i*e.shape[l]]}return{...e,shape:t,strides:r,offset:a,extent:o}}function U(e){
let t=r=>k(r.shape)<=144&&O(r)<=288;if(k(e.shape)<=144&&O(e)<=1e4)return e;for(let r of[4,3,2]){let a=e.shape.map(n=>Math.min(n,r)),o=b(e)?Ee(e,r):e.strides?Ce(e,a):{...e,shape:a};if(t(o))return o}return null}var D=64,X=32,I=e=>Math.floor(8*D/(e.bits??X));function F(e,t,r){let a=M(e),o=d=>t==="rows"?d:d.toReversed(),n=new Set,s=0;return[...j(o(e.shape))].map(o).map(d=>{let l=_(e,a,d),i=Math.floor(l/I(e)),c=!n.delete(i);n.add(i);let[u]=n.size>r?n:[];return u!==void 0&&n.delete(u),s+=Number(c),{index:d,address:l,line:i,isMiss:c,evicted:u,held:[...n],loads:s}})}var Te=/^[+-]?\d+$/,Q=4096,Z=(e,t,r)=>e?.with(t,e[r]).with(r,e[t]);function Y(e){let t=M(e);return e.shape.map((r,a)=>t.find(o=>o.axis===a).stride)}var ee=(e,t)=>({...e,order:Z(e.order,t-1,t)});function te(e,t){let[r,a,o]=[e.shape,e.names,e.strides].map(s=>Z(s,t-1,t)),n=e.order.map(s=>s===t?t-1:s===t-1?t:s);return{...e,shape:r,names:a,strides:o,order:n}}var re=({shape:e,order:t,names:r,bits:a})=>({
shape:e,order:t,names:r,bits:a}),N=({tiles:e=[]})=>e.map(t=>`(${t})`).join("");function q(e){return e.strides?{refusal:"A view has no memory of its own to tile. Press Copy it first."}:e.blocks?{refusal:"It is stored in blocks already."}:{example:e.shape.length>1?"2,4":"4"}}function G(e){if(b(e))return{refusal:"A slice is made with strides, and tiles or blocks have none."};if(e.shape.includes(0))return{
refusal:"It has no elements to slice."};let t=[...e.shape.keys()].filter(a=>e.shape[a]>1);return{example:e.shape.map((a,o)=>o===t.at(-1)?"::2":o===t[0]?"1:":":").join(", ")||"..."}}function oe(e,t){if(!t.trim())return{...e,tiles:void 0};let{refusal:r}=q(e);if(r)throw new RangeError(r);let o=t.replace(/^\s*T?\s*\(|\)\s*$/g,"").split(/\)\s*\(/).map(n=>n.split(/[,x×]/).map(Number));if(!o.flat().every(
n=>Number.isInteger(n)&&n>0&&n<=Q))throw new RangeError(`A tile is a list of sizes from 1 to ${Q}, such as 2,4.`);return{...e,tiles:o}}function ze(e,t,r){let a=e.split(":").map(f=>f.trim());if(!e||a.length>3||a.some(f=>f&&!Te.test(f)))throw new RangeError(`\u201C${e}\u201D is no index or slice. Write a number, or start:stop:step, as in NumPy.`);let[o,n,s=1]=a.map(f=>f?Number(f):void 0);if(a.length===
1){if(o<-t||o>=t)throw new RangeError(`Axis ${r} has size ${t}, so it has no ${o}.`);return{start:o<0?o+t:o}}if(s===0)throw new RangeError("A slice's step cannot be 0.");let[d,l]=s>0?[0,t]:[-1,t-1],i=f=>Math.min(Math.max(f<0?f+t:f,d),l),c=o===void 0?s>0?d:l:i(o),u=n===void 0?s>0?l:d:i(n);return{start:c,step:s,count:Math.max(Math.ceil((u-c)/s),0)}}function ae(e,t){let r=t.replace(/^\s*\w*\[|\]\s*$/g,
"").replace(/,\s*$/,"");if(!r.trim())return e;if(b(e))throw new RangeError(G(e).refusal);let a=r.split(",").map(c=>c.trim()),o=a.includes("...")?a.indexOf("..."):a.length,n=e.shape.length-a.length+(o<a.length?1:0);if(n<0)throw new RangeError(`That is too many indices: the shape is (${e.shape.join(", ")}).`);let s=a.toSpliced(o,1,...Array(n).fill(":")),[d,l]=[s.map((c,u)=>ze(c,e.shape[u],u)),Y(e)],
i=[...d.keys()].filter(c=>d[c].count!==void 0);return{bits:e.bits,names:e.names&&i.map(c=>e.names[c]),shape:i.map(c=>d[c].count),strides:i.map(c=>l[c]*d[c].step),order:e.order.filter(c=>i.includes(c)).map(c=>i.indexOf(c)),offset:d.reduce((c,{start:u},f)=>c+u*l[f],e.offset??0),extent:O(e)}}var E=(e,t)=>e.names?.[t]||`axis ${t}`,W=e=>`(${e.join(", ")})`,C=e=>e.toLocaleString("en");function ne(e){let{order:t,tiles:r,blocks:a}=e,o=i=>e.names?.every(Boolean)?e.names[i]:String.fromCharCode(97+i),n=i=>a.some(([c])=>c===i),s=a&&[...t.map(i=>n(i)?o(i).toUpperCase():o(i).toLowerCase()),...a.map(([i,c])=>`${c}${o(i).toLowerCase()}`)],d=b(e)?null:Y(e),l=t.length>0&&e.names?.every(Boolean);return[
["shape",W(e.shape)],["dim order",W(t)],["strides",d?`${W(d)} in elements`:"none can describe it"],d&&e.bits%8===0&&["in bytes",W(d.map(i=>i*e.bits/8))],e.offset>0&&["offset",e.offset],(l||s)&&["letters",(s??t.map(o)).join("")],!e.strides&&!a&&["XLA",`{${t.toReversed()}${r?`:T${N(e)}`:""}}`]].filter(Boolean)}function ie(e){let[t,r]=[k(e.shape),O(e)],a=e.order.filter(s=>e.shape[s]===1),o=k(a.map((s,d)=>e.
shape.length-d)),n=e.strides?.some((s,d)=>s===0&&e.shape[d]>1);return[b(e)&&r>t&&`Padding fills ${C(r-t)} of its ${C(r)} cells.`,e.strides&&!n&&t>0&&r>t&&`It is a view of ${C(t)} of ${C(r)} cells. The hollow ones are not its own.`,n&&"A stride of 0 puts several elements in one cell.",!b(e)&&t>0&&o>1&&`${a.map(s=>E(e,s)).join(" and ")} ${a.length>1?"have":"has"} size 1, so ${o} dim orders describe \
these same bytes.`].filter(Boolean)}function se(e,t){let r=b(e)?M(e):M(e).toSorted((s,d)=>s.axis-d.axis),a=r.filter(({extent:s})=>s>1||!b(e)).map(s=>`${V(s,t)}\xD7${s.stride}`),o=_(e,r,t),n=e.bits?`, byte ${Math.floor(o*e.bits/8)}`:"";return`[${t.join(", ")}] \u2192 ${[...e.offset?[e.offset]:[],...a].join(" + ")||0} = ${o}${n}`}var Le=3;function Ae(e,t){let r=Math.ceil(e/t);return[...r>Le?[t,null]:Array(r-1).fill(t),e-(r-1)*t]}function _e(e,t,r,a){let[o,n]=[0,1].map(f=>Math.ceil(r[f]/a[f])),d=e.shape.length<2||String(e.order)==="0,1"&&!e.names?"":` (${t.map(f=>E(e,f)).join(" by ")})`,l=`${e.shape.length>2?"Each":"The"} ${r.join("\xD7")} matrix${d}`,i=`${C(o*n)} ${o*n===1?"tile":"tiles"} of ${a.join("\xD7")}`,c=o*n>1?`: ${C(
o)} down and ${C(n)} across`:"",u=r.some((f,T)=>f%a[T]>0);return`${l} takes ${i}${c}.${u?" What is hatched is padding.":""}`}function le(e){let[t]=e.tiles;if(t.length>2)return null;let r=[-2,-1].map(i=>e.order.at(i)),[a,o]=[r.map(i=>e.shape[i]??1),[t.at(-2)??1,t.at(-1)]],[n,s]=[0,1].map(i=>Ae(a[i],o[i]));function d(i,c){if(i===null||c===null)return p("span",{class:"more"},i===null?"\u22EE":"\u22EF");
let u=p("span",{class:"fill"});return[u.style.height,u.style.width]=[`${100*i/o[0]}%`,`${100*c/o[1]}%`],p("span",{class:"tile"},u,p("b",{},`${i}\xD7${c}`))}let l=p("div",{class:"tiles"},n.map(i=>s.map(c=>d(i,c))));return l.style.setProperty("--columns",s.length),[p("h4",{},_e(e,r,a,o)),l]}var Ne=8,je="Point at an element or a cell.",Ie=24;function Re({shape:e,names:t}){return[t?.indexOf("C")??-1,Math.max(e.length-3,0),...e.keys()].find(a=>e[a]>1)??0}function Pe(e,t,r,a){let o=p("span",{class:`cell order-${(e[r]??0)%Ne}`},a),n=e.reduce((s,d,l)=>l===r?s:s*t.shape[l]+d,0);return o.style.setProperty("--tint",`${14+46*n*(t.shape[r]??1)/k(t.shape)}%`),o}function Be(e,t){let[r,a]=[e.shape.
at(-2)??1,e.shape.at(-1)??1];return[...j(e.shape.slice(0,-2))].map((o,n)=>{let s=p("div",{class:"grid"},t.slice(n*r*a,(n+1)*r*a));s.style.setProperty("--columns",a);let d=o.map((l,i)=>e.shape[i]>1&&`${E(e,i)}=${l}`);return p("figure",{},p("figcaption",{},d.filter(Boolean).join(" ")),s)})}function Ue(e,t){let r=b(e)?"pad":"gap",a=n=>n>Ie?p("span",{class:`cell ${r} run`},p("b",{},`${n.toLocaleString(
"en")} cells`)):Array.from({length:n},()=>p("span",{class:`cell ${r}`})),o=[...t.keys(),O(e)].sort((n,s)=>n-s);return o.map((n,s)=>[a(n-(o[s-1]??-1)-1),t.get(n)?.[0]])}function We(e,t,r){let[a,o]=[b(e)?"pad":"gap",O(e)],n=new Set([...t.keys()].sort((d,l)=>d-l).map(d=>Math.floor(d/r))),s=d=>{let i=Array.from({length:Math.min(r,o-d*r)},(c,u)=>d*r+u).map(c=>t.get(c)?.[0]??p("span",{class:`cell ${a}`}));
return p("figure",{class:"cache-line"},p("figcaption",{},`line ${d}`),p("div",{},i))};return new Map([...n].map(d=>[d,s(d)]))}function He(e,t,r,a){let o=e.at(-1);for(let n of[...r.values()].flat())n.classList.remove("hit","miss","now");for(let n of e)for(let s of[t.get(String(n.index)),r.get(n.address)[0]])s.classList.add(n.isMiss?"miss":"hit"),s.classList.toggle("now",n===o);for(let[n,s]of a)s.classList.
toggle("held",!!o?.held.includes(n))}function Ve(e,t,r){let[a,o]=[M(t),Re(t)],n=p("code",{class:"arithmetic"},je),s=t!==e&&b(e),d=t===e||s,l=new Map,i=[],c=new Map;for(let w of j(t.shape)){let h=_(t,a,w),[m,g]=[0,1].map(()=>Pe(w,t,o,d?h:""));l.set(h,[...l.get(h)??[g],m]);for(let y of[m,g])y.addEventListener("pointerenter",()=>{for(let z of i)z.classList.remove("lit");i=l.get(h);for(let z of i)z.classList.
add("lit");n.textContent=(s?"In the miniature, ":"")+se(s?t:e,w)});c.set(String(w),m)}let u=["Elements",t!==e&&`, in miniature as ${t.shape.join("\xD7")}`,s&&t.tiles&&` with tiles of ${t.tiles[0].join("\xD7")}`,d&&`, each with its offset${s?" there":""}`,r?"; red was a miss, and green a hit":t.shape.length>1&&`; a colour for each ${E(t,o)}`],f=r&&We(t,l,r);return{content:[p("h4",{},u),p("div",{class:f?
"planes walked":"planes"},Be(t,[...c.values()])),p("h4",{},f?"Memory, in cache lines; the blue ones are in the cache":"Memory, in reading order"),p("div",{class:f?"cache-lines walked":"strip"},f?[...f.values()]:Ue(t,l)),n],mark:w=>He(w,c,l,f)}}function de(e,t){if(k(e.shape)===0)return{content:p("p",{},"It has no elements.")};let r=U(e),{content:a,mark:o}=r?Ve(e,r,t):{content:p("p",{},"It has too m\
any axes to draw its elements.")};return{content:[e.tiles&&le(e),a],mark:o}}var De=160,Xe=999,pe=["rows","columns"],J=(e,t)=>`${e} ${t}${e===1?"":"s"}`;function Fe(e){if(!e)return"The cache is empty. Press Step or Play.";let t=`[${e.index.join(", ")}] lies in line ${e.line}`;return e.isMiss?`Miss: ${t}, which is loaded${e.evicted===void 0?"":` in place of line ${e.evicted}`}.`:`Hit: ${t}, which is in the cache.`}function K(e,t){let r=[],a,o,n=(x,L)=>p("button",{onclick:L},
x),s=pe.map(x=>n(`By ${x}`,()=>R({way:x}))),d=n("Step",()=>y(e.done+1)),l=n("Play",()=>o===void 0?z():y(e.done)),i=n("Finish",()=>y(r.length)),u=p("input",{type:"range",min:0,"aria-label":"Elements read",oninput:()=>y(u.valueAsNumber)}),f=p("input",{type:"number",min:1,max:Xe,required:!0,oninput:P}),[T,w,h]=[p("p",{class:"count"}),p("p"),p("p",{class:"muted"})],m=p("div",{class:"walk"},p("div",{class:"\
buttons"},s,p("label",{},"Lines in the cache",f)),p("div",{class:"buttons"},d,l,i,u),p("div",{"aria-live":"polite"},T,w),h);function g(){let x=r[e.done-1];for(let[v,$]of pe.entries())s[v].setAttribute("aria-pressed",String($===e.way));[u.max,u.value]=[r.length,e.done],l.textContent=o===void 0?"Play":"Pause";let L=p("b",{},`${J(x?.loads??0,"line")} loaded`);S(T,L,` for ${e.done} of ${J(r.length,"el\
ement")}`),w.textContent=Fe(x),a.mark(r.slice(0,e.done))}function y(x){clearInterval(o),[o,e.done]=[void 0,Math.min(x,r.length)],g(),t()}function z(){e.done===r.length&&(e.done=0),o=setInterval(()=>{e.done++,e.done<r.length&&m.isConnected?g():y(e.done)},De),g()}function R(x){Object.assign(e,x),r=F(a.spec,e.way,e.capacity),y(x.way?0:e.done)}function P(){f.validity.valid&&R({capacity:f.valueAsNumber})}
function H(x,L){a={spec:x,mark:L},r=F(x,e.way,e.capacity),e.done=Math.min(e.done,r.length);let v=x.bits?"":`, if each has ${X/8} bytes`;h.textContent=`Modelled, not measured. A line has ${D} bytes: ${J(I(x),"element")}${v}. A full cache drops the line that was used longest ago. A real one holds thousands of lines.`,g()}return f.value=e.capacity,{element:m,follow:H}}var Ye="Axes in memory, outermost first. \u21C4 stores two the other way round.",qe="Axes as they are indexed. It is a view, so \u21C4 transposes it and moves nothing.",Ge="Cache lines are drawn only where every element is. Use a small array, or a small slice near the start.",Je=4;function Ke(e,t){let r=e.strides?[...e.shape.keys()]:e.order,a=o=>{let n=`Swap ${E(e,r[o-1])} and ${E(e,r[o])}`;return p(
"button",{class:"swap",title:n,"aria-label":n,onclick:()=>t(e.strides?te(e,o):ee(e,o),o)},"\u21C4")};return r.map((o,n)=>[n>0&&a(n),p("span",{class:"axis"},p("b",{},E(e,o)),` ${e.shape[o]}`)])}function ce(e,{example:t,refusal:r}){e.placeholder=t??"not here",e.title=r??"",e.disabled=t===void 0&&!e.value}function fe(e,t,r){let a=r?.state??{},[o,n,s]=[p("div",{class:"picture"}),p("h4"),p("div",{class:"\
axes"})],[d,l,i]=[p("div"),p("div",{class:"buttons"}),p("div")],c=p("p",{class:"worse",role:"status"}),[u,f]=[0,1].map(()=>p("input",{spellcheck:"false",oninput:y})),T=p("div",{class:"fields"},p("label",{},"Slice",u),p("label",{},"Tile",f)),w=p("button",{onclick:z},"Cache lines"),[h,m]=[a.whole??e,a.shown??e],g=a.walk&&K(a.walk,r.onChange);function y(){x(),Object.assign(a,{whole:h===e?null:h,shown:m,
slice:u.value,tile:f.value}),r?.onChange()}function z(){a.walk=a.walk?null:{way:"rows",capacity:Je,done:0},g=a.walk&&K(a.walk,r.onChange),y(),w.focus({preventScroll:!0})}function R(v,$){h=v,y(),s.querySelectorAll(".swap")[$-1].focus({preventScroll:!0})}function P(v,$){return p("button",{onclick:()=>{[h,u.value,f.value]=[$,"",N($)],y(),(u.disabled?f:u).focus({preventScroll:!0})}},v)}function H(){let v=k(
m.shape)>0&&U(m)===m,{content:$,mark:B}=de(m,g&&v?I(m):void 0);S(o,$),w.setAttribute("aria-pressed",String(!!g)),S(i,g&&(v?g.element:p("p",{class:"muted"},Ge))),g&&v&&g.follow(m,B)}function x(){let v=h;try{v=oe(h,f.value),m=ae(v,u.value),c.textContent=""}catch(A){if(!(A instanceof RangeError))throw A;c.textContent=A.message}ce(u,G(v)),ce(f,q(m));let $=!u.value&&f.value===N(e),B=!h.strides&&String(
h.order)!==String(e.order),Se=t&&$&&B&&h.shape===e.shape;n.textContent=h.strides?qe:Ye,n.hidden=h.shape.length<2,H(),S(s,Ke(h,R)),S(l,r&&w,Se&&p("button",{onclick:()=>t(h.order)},"Pin this order"),m.strides&&P("Copy it",re(m)),(h!==e||!$)&&P("Start again",e)),S(d,p("dl",{},ne(m).map(([A,Me])=>[p("dt",{},A),p("dd",{},Me)])),ie(m).map(A=>p("p",{class:"muted"},A)))}[u.value,f.value]=[a.slice??"",a.tile??
N(e)],x();let L=p("div",{class:"words"},i,n,s,T,c,l,d);return p("div",{class:"memory"},o,L)}var ue=`/* Drawing. The text sizes here match the widths that scene.py reserves. */

.drawing { position: relative; flex: 1; min-height: 0; }
.canvas { position: absolute; inset: 0; background: var(--canvas); cursor: grab; touch-action: none; user-select: none; }
.canvas:focus-visible { outline: 1px solid var(--accent); }
.canvas svg { display: block; }
.canvas [data-box] { cursor: pointer; }
.canvas text { fill: var(--ink); text-anchor: middle; }

.frame { fill: var(--frame); stroke: var(--rule); vector-effect: non-scaling-stroke; }
.canvas .frame-title { fill: var(--muted); font: 10.5px var(--mono); text-anchor: start; stroke: var(--frame); stroke-width: 5; stroke-linejoin: round; paint-order: stroke; }
.frame.backward, .legend .backward { fill: var(--backward-soft); stroke: var(--backward); stroke-opacity: 0.45; }
.outlines-only .frame { fill: var(--rule); stroke: none; }
.outlines-only .frame.backward { fill: color-mix(in srgb, var(--backward) 35%, var(--canvas)); }
.outlines-only .frame.copying { fill: var(--copy); }
.outlines-only .edge { display: none; }

.edge .line { fill: none; stroke: var(--order); stroke-width: var(--width, 2); stroke-dasharray: var(--dash, none); }
.edge .head { fill: var(--order); }
.edge.wraps { opacity: 0.45; }

.box rect { fill: var(--raised); stroke: var(--edge); }
.box .title { font-size: 12.5px; font-weight: 600; }
.canvas .box .name { fill: var(--muted); font: 10px var(--mono); }
.box.input rect, .box.output rect { fill: var(--frame); stroke: var(--ink); stroke-width: 1.3; }
.box.moves rect { fill: var(--copy-soft); stroke: var(--copy); }
.box:is(.unmodelled, .unsure) rect { fill: var(--warn-soft); stroke: var(--warn); stroke-dasharray: 4 2; }
.box.error rect { fill: var(--copy-soft); stroke: var(--copy); stroke-width: 2.5; stroke-dasharray: 6 3; }
.box.check rect { stroke: var(--order-4); stroke-width: 1.6; stroke-dasharray: 2 2; }
.bundle { cursor: zoom-in; }
.fold { cursor: zoom-out; }
.fold circle { fill: var(--raised); stroke: var(--edge); }
.fold:hover circle { stroke: var(--accent); }
.fold path { stroke: var(--muted); stroke-width: 1.5; }
.box.pruned { opacity: 0.35; }
.box:hover rect { stroke: var(--accent); }
.box.has rect { fill: var(--accent-soft); stroke: var(--accent); stroke-width: 2; }
.box.needs rect { fill: var(--needs-soft); stroke: var(--needs); stroke-width: 2; stroke-dasharray: 7 2; }
.box:is(.found, .traced) rect { stroke: var(--accent); stroke-width: 2; }
.dimmed .box:not(.selected, .has, .needs, .traced, .found) { opacity: 0.3; }
.dimmed :is(.pill, .edge, .copies) { opacity: 0.55; }
.box.selected rect { stroke: var(--accent); stroke-width: 3; }

.pill rect { fill: color-mix(in srgb, var(--order) 13%, var(--frame)); stroke: color-mix(in srgb, var(--order) 45%, var(--frame)); }
.pill text { font: 10.5px var(--mono); }
.pill .letters { fill: var(--order); font-weight: 700; }
.pill .digits { fill: var(--muted); }
.pill:is(.stub, .onward) rect { fill: var(--frame); stroke: var(--order); stroke-dasharray: 2 2; }
.pill.pinned rect { fill: var(--order); stroke: var(--ink); stroke-width: 2; }
.canvas .pill.pinned :is(text, tspan) { fill: var(--paper); }
.pill.changed:not(.pinned) rect { stroke: var(--order); stroke-width: 2.5; }
.pill.flash rect { animation: flash 1.1s var(--delay) ease-out; }
@keyframes flash { from { stroke: var(--order); stroke-width: 12; stroke-opacity: 0.5; } }

.mark { stroke-linejoin: round; }
.mark.explicit, .mark.in-kernel { fill: var(--copy); stroke: var(--frame); stroke-width: 1; }
.mark.inserted { fill: var(--frame); stroke: var(--copy); stroke-width: 2.5; }
.pill .growth { fill: var(--warn); font-weight: 700; }
.badge { fill: var(--copy); }
.canvas .badge-text { fill: var(--on-copy); font-size: 10px; font-weight: 650; }

.far text, .far .badge, .far .fold { display: none; }
.far .pill rect { fill: var(--order); stroke: none; }
.far .edge .line { stroke-width: 1; stroke-dasharray: none; vector-effect: non-scaling-stroke; }
.far .box rect { stroke-width: 0.5; vector-effect: non-scaling-stroke; }
.far .box:is(.selected, .error, .unmodelled, .found) rect { stroke-width: 3; }
.far .mark { stroke: var(--copy); transform: scale(2.4); transform-box: fill-box; transform-origin: center; }

.zoom { position: absolute; bottom: 10px; left: 10px; display: flex; gap: 4px; }
.zoom button { min-width: 28px; padding: 2px 8px; box-shadow: 0 1px 3px var(--shadow); }
.minimap { position: absolute; right: 10px; bottom: 10px; border-radius: 4px; outline: 1px solid var(--edge); background: var(--paper); box-shadow: 0 1px 6px var(--shadow); cursor: crosshair; touch-action: none; }
.minimap.hidden { display: none; }
.minimap .land { fill: var(--rule); }
.minimap .dots { stroke: var(--copy); stroke-width: 3; stroke-linecap: round; vector-effect: non-scaling-stroke; }
.minimap .lens { fill: var(--accent); fill-opacity: 0.15; stroke: var(--accent); stroke-width: 1.5; vector-effect: non-scaling-stroke; }

.legend { display: flex; flex-wrap: wrap; gap: 2px 14px; padding: 5px 12px; border-block: 1px solid var(--rule); font-size: 11.5px; }
.legend > span { display: flex; align-items: center; gap: 5px; white-space: nowrap; }
.legend .spacer { flex: 1; }

@media (prefers-reduced-motion: reduce) {
  .pill.flash rect { animation: none; }
}
`;var he=`/* Frame */

* { box-sizing: border-box; }
[hidden] { display: none !important; }

.explorer {
  position: relative; display: flex; flex-direction: column; height: 100%; overflow: hidden; container-type: inline-size;
  border: 1px solid var(--rule); border-radius: 8px; background: var(--paper); color: var(--ink);
  font: 13px/1.45 Inter, system-ui, -apple-system, "Segoe UI", sans-serif; text-align: left;
}
:host(#explorer) .explorer { border-width: 1px 0 0; border-radius: 0; }
.explorer.alone { padding: 12px 16px; }

.explorer.slow::after {
  content: ""; position: absolute; top: 0; left: -30%; width: 30%; height: 3px; background: var(--accent);
  animation: busy 1s linear infinite;
}
@keyframes busy { to { transform: translateX(433%); } }

/* A change in one of these then lays out and paints nothing of the others. */
.drawing, .scroller, aside { contain: strict; }

main { display: flex; flex: 1; min-height: 0; }
.stage { display: flex; flex: 1; flex-direction: column; min-width: 0; min-height: 0; }
.muted { color: var(--muted); }
code, .link { font: 11.5px/1.4 var(--mono); overflow-wrap: anywhere; }

button, select, input {
  padding: 3px 9px; border: 1px solid var(--rule); border-radius: 6px; background: var(--paper); color: inherit;
  font: inherit;
}
button, select, summary { cursor: pointer; }
button:hover:enabled, select:hover { border-color: var(--accent); }
button:disabled { cursor: default; opacity: 0.45; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -1px; }
.link, .close { padding: 0; border: 0; background: none; text-align: left; }
.link { color: var(--accent); cursor: pointer; }
.link:hover { text-decoration: underline; }
.close { padding: 0 4px; color: var(--muted); font-size: 18px; line-height: 1; }

/* Toolbar */

header { display: flex; align-items: center; gap: 8px 16px; padding: 8px 12px; border-bottom: 1px solid var(--rule); }
.model { flex: 1 1 0; min-width: 0; font-size: 11.5px; }
.model > * { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
h1 { margin: 0; font-size: 15px; font-weight: 650; }

.totals { display: flex; gap: 6px; }
.total { display: grid; gap: 1px; width: 168px; padding: 5px 9px 7px; text-align: left; }
.total[aria-pressed="true"] { border-color: var(--accent); background: var(--accent-soft); }
.total .row { display: flex; align-items: baseline; justify-content: space-between; gap: 6px; color: var(--muted); font-size: 11px; white-space: nowrap; }
.total .strategy { color: var(--ink); font-size: 12px; font-weight: 550; }
.total b { color: var(--ink); font-size: 16px; font-weight: 650; font-variant-numeric: tabular-nums; }
.total .bar { display: flex; overflow: hidden; height: 3px; border-radius: 2px; background: var(--rule); }
.total .bar .moved { background: var(--copy); }
.total .bar .padding { background: var(--padding); }
.padding, .total .row.padding { color: var(--warn); }
.change { overflow: hidden; font-weight: 600; text-overflow: ellipsis; }
.worse { color: var(--copy); }
.better { color: var(--good); }

.settings { display: grid; gap: 4px; font-size: 12px; }
.settings > * { display: flex; align-items: center; gap: 6px; }
.settings label { color: var(--muted); }
.settings select { max-width: 130px; color: var(--ink); font-weight: 600; }
.settings input { width: 96px; }
.settings :is(button, select, input) { flex: 1; padding: 2px 8px; }

.notice { padding: 5px 8px; border-radius: 6px; background: var(--raised); overflow-wrap: anywhere; }
.notice.error { background: var(--copy-soft); color: var(--copy); }
.notice:is(.note, .unmodelled, .unsure) { background: var(--warn-soft); color: var(--warn); }
.banner { display: flex; align-items: center; gap: 6px; padding: 5px 12px; border-bottom: 1px solid var(--rule); border-radius: 0; }
.banner > span { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.banner > button { flex: none; }
.flag { padding: 0 9px; border: 0; border-radius: 10px; background: var(--warn); color: var(--paper); font-size: 12px; font-weight: 650; }
.flag.error { background: var(--copy); }
.flag:is(.check, .open) { background: var(--order-4); }

.message {
  position: absolute; top: 10px; left: 50%; width: max-content; max-width: 80%; padding: 6px 12px; border-radius: 8px;
  background: var(--ink); color: var(--paper); box-shadow: 0 2px 10px var(--shadow); cursor: pointer; overflow-wrap: anywhere;
  transform: translateX(-50%);
}
.message.working { display: flex; align-items: center; gap: 12px; cursor: default; }
.message.working button { padding: 0 9px; color: var(--ink); }
.message.error { background: var(--copy); color: var(--on-copy); }

/* Commands */

nav { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 8px; padding: 5px 12px; border-bottom: 1px solid var(--rule); font-size: 12px; }
nav button { padding: 2px 9px; white-space: nowrap; }
nav button:has(+ .joined) { border-radius: 6px 0 0 6px; }
nav .joined { margin-left: -9px; border-radius: 0 6px 6px 0; }
:is(nav, .buttons) button[aria-pressed="true"] { border-color: var(--accent); background: var(--accent-soft); }
.search { position: relative; flex: 1; min-width: 150px; }
.search input { width: 100%; padding: 2px 9px; }
.search input::-webkit-search-cancel-button { display: none; }
.count { color: var(--muted); font-size: 11.5px; font-variant-numeric: tabular-nums; white-space: nowrap; }
.search .count { position: absolute; top: 3px; right: 8px; }
.help { position: absolute; top: 8px; right: 10px; grid-template-columns: auto 1fr auto 1fr; max-height: 90%; margin: 0; padding: 10px 14px; overflow: auto; border: 1px solid var(--edge); border-radius: 8px; background: var(--paper); box-shadow: 0 2px 10px var(--shadow); }
.help dd { font: inherit; font-size: 12px; }
kbd { padding: 0 5px; border: 1px solid var(--edge); border-radius: 4px; color: var(--ink); font: 11px var(--mono); }

/* Tables */

.tables { display: flex; flex: none; flex-direction: column; height: 22%; min-height: 96px; max-height: 210px; }
.tables > .bar { display: flex; align-items: center; justify-content: space-between; padding: 0 12px 0 4px; }
.tabs button { padding: 3px 8px 2px; border: 0; border-bottom: 2px solid transparent; border-radius: 0; font-size: 12px; }
.tabs button[aria-selected="true"] { border-color: var(--accent); font-weight: 600; }
.scroller { position: relative; flex: 1; overflow: auto; }
table { width: 100%; border-collapse: collapse; font-size: 12px; table-layout: fixed; }
th, td { padding: 2px 6px 2px 12px; overflow: hidden; text-align: left; text-overflow: ellipsis; white-space: nowrap; }
th { position: sticky; top: 0; z-index: 1; background: var(--raised); color: var(--muted); font-size: 11px; font-weight: 550; }
th button { width: 100%; padding: 0; border: 0; background: none; text-align: left; }
th[aria-sort="descending"] button::after { content: " \u2193"; }
th[aria-sort="ascending"] button::after { content: " \u2191"; }
tr[data-box] { cursor: pointer; }
tr[data-box]:hover { background: var(--raised); }
tr[data-box].selected { background: var(--accent-soft); }
td.tail, td.orders { font: 11.5px var(--mono); }
td.whole { overflow-wrap: anywhere; white-space: normal; }
td.tail { direction: rtl; }
td.size span:first-child { display: inline-block; width: 58px; font-variant-numeric: tabular-nums; text-align: right; }
.size-bar { display: inline-block; height: 7px; margin-left: 6px; border-radius: 2px; background: var(--copy); opacity: 0.7; width: 36px; transform: scaleX(max(var(--value) / var(--largest), 0.03)); transform-origin: left; }
.plain .size-bar { background: var(--order-plain); }
td.kind svg { margin-right: 4px; vertical-align: -3px; }
tr.wide td { padding-block: 10px; color: var(--muted); }

@container (max-width: 880px) {
  header { flex-wrap: wrap; }
  .totals { flex: 1 0 100%; order: 1; }
  .total { flex: 1; width: 0; }
  .settings { display: flex; gap: 8px; }
}
`;var me=`/* On a phone the parts stand one below the other, each as tall as it needs, and the page scrolls. */

@container (max-width: 640px) {
  main { flex-direction: column; overflow-y: auto; }
  .stage { display: contents; }
  main > *, .stage > * { flex: none; }
  .drawing { flex: none; height: clamp(320px, 60svh, 520px); }
  aside { width: auto; contain: none; overflow: visible; border-left: 0; }
  .tables { order: 1; height: 280px; max-height: none; border-top: 1px solid var(--rule); }
  .stepper p { height: 8.8em; }
  .total .row { flex-direction: column; gap: 0; white-space: normal; }
  .settings { flex-wrap: wrap; }
  .help { left: 10px; grid-template-columns: auto 1fr; }
  .minimap { display: none; }
  .scroller table { table-layout: auto; }
  .scroller :is(th, td):is(:nth-child(3), :nth-child(5)) { display: none; }
}

/* On paper, \`.paper\` takes the place of all that scrolls. */

.paper { display: none; }

@media print {
  .explorer, :host(#explorer) .explorer { display: block; height: auto; overflow: visible; border: 0; container-type: normal; print-color-adjust: exact; }
  main, .settings, .banner, .paper .fold { display: none; }
  header { flex-wrap: wrap; padding-inline: 0; break-inside: avoid; }
  .paper { display: block; }
  .paper h2 { margin: 14px 0 4px; break-after: avoid; }
  .paper table { font-size: 11px; table-layout: auto; }
  .paper :is(th, td) { position: static; border-bottom: 1px solid var(--rule); direction: ltr; overflow-wrap: anywhere; white-space: normal; }
  .paper :is(th, td.size, td.kind) { white-space: nowrap; }
  .paper tr { break-inside: avoid; }
  .paper .legend { margin-bottom: 8px; break-after: avoid; }
  .paper .canvas { position: static; background: none; column-gap: 10px; }
  .paper .canvas svg { max-width: 100%; margin: 0 auto 4px; break-inside: avoid; }
}
`;var xe=`/* The stepper, between the commands and the drawing. Its height is fixed, so that the drawing never jumps. */

.stepper { padding: 6px 12px; border-bottom: 1px solid var(--rule); background: var(--raised); }
.stepper > div { display: flex; align-items: center; gap: 5px; }
.stepper > div button { min-width: 30px; padding: 1px 9px; }
.stepper button:nth-child(2):not(.link) { width: 60px; }
.stepper input { flex: 1; min-width: 0; margin: 0 6px; padding: 0; accent-color: var(--accent); }
.stepper p { height: 4.4em; margin: 4px 0 0; overflow: auto; }
.stepper:not([hidden]) ~ .tables { display: none; }
.action { margin-right: 6px; padding: 0 7px; border-radius: 9px; background: var(--accent); color: var(--paper); font-size: 11.5px; font-weight: 650; }
.action.seed { background: var(--good); }
.action.stop { background: var(--warn); }
.action:is(.copy, .fail) { background: var(--copy); }
`;var ge=`/* The memory view */

.memory { --cell: 17px; display: flex; flex-direction: column-reverse; margin-top: 4px; }
.alone .memory { --cell: 26px; flex-flow: row wrap; gap: 0 32px; margin: 0; }
.alone .picture { flex: 1 1 420px; min-width: 0; }
.alone .words { flex: 0 1 320px; }
.memory h4 { margin: 8px 0 4px; color: var(--muted); font-size: 11.5px; font-weight: 550; }
.memory p { margin: 6px 0; font-size: 12px; }

.axes { display: flex; flex-wrap: wrap; align-items: center; gap: 2px; }
.axis { padding: 2px 8px; border: 1px solid var(--edge); border-radius: 6px; background: var(--raised); font: 11.5px/1.4 var(--mono); }
.swap { padding: 0 4px; border-color: transparent; color: var(--accent); }

.planes { display: flex; flex-wrap: wrap; gap: 4px 10px; overflow-x: auto; }
.planes figure { margin: 0; padding: 2px; }
.memory figcaption { color: var(--muted); font: 10px/1.4 var(--mono); }
.grid, .strip { display: grid; gap: 1px; }
.grid { grid-template-columns: repeat(var(--columns), var(--cell)); }
.strip { grid-template-columns: repeat(auto-fill, var(--cell)); row-gap: 4px; }
.cell { height: var(--cell); border-radius: 2px; background: color-mix(in srgb, var(--order) var(--tint), var(--paper)); box-shadow: inset 0 -2px var(--order); font: calc(var(--cell) * 0.42 + 1px) / var(--cell) var(--mono); text-align: center; cursor: crosshair; }
.cell.gap { box-shadow: inset 0 0 0 1px var(--edge); }
.cell.pad, .tile { background: repeating-linear-gradient(135deg, var(--padding) 0 1px, var(--warn-soft) 1px 5px); }
.cell.lit { z-index: 1; outline: 2px solid var(--ink); }
.arithmetic { display: block; min-height: 2.8em; margin-top: 8px; }
.alone .arithmetic { min-height: 0; font-size: 13px; }
.cell.run { grid-column: span 4; cursor: default; }
.cell.run b, .tile b { padding: 0 3px; border-radius: 3px; background: var(--paper); font-weight: 400; }

.tiles { display: grid; grid-template-columns: repeat(var(--columns), minmax(0, 130px)); gap: 3px; }
.tiles .more { color: var(--muted); text-align: center; place-self: center; }
.tile { position: relative; height: 34px; border: 1px solid var(--edge); }
.tile .fill { display: block; min-width: 2px; min-height: 2px; background: color-mix(in srgb, var(--order-0) 55%, var(--paper)); }
.tile b { position: absolute; right: 2px; bottom: 2px; font: 10px var(--mono); }

.memory .fields { display: flex; gap: 8px; margin-top: 8px; }
.memory label { display: flex; flex: 1; align-items: center; gap: 5px; color: var(--muted); font-size: 12px; }
.memory label:first-child { flex: 1.5; }
.memory input { flex: 1; width: 0; padding: 2px 6px; color: var(--ink); font: 11.5px/1.4 var(--mono); }
.memory :is(p, .buttons):empty { margin: 0; }
.memory input:disabled { opacity: 0.55; }

/* Cache lines, and the walk over them */

.cache-lines, .cache-line div { display: flex; flex-wrap: wrap; gap: 1px; }
.cache-lines { gap: 3px; }
.cache-line { margin: 0; padding: 0 2px 2px; border: 2px solid var(--rule); border-radius: 6px; }
.cache-line .cell { width: var(--cell); }
.cache-line.held { border-color: var(--accent); background: var(--accent-soft); }
.cache-line.held figcaption { color: var(--accent); font-weight: 700; }
.alone .cache-line { --cell: 22px; }
.walked .cell:not(.gap, .pad) { background: var(--canvas); box-shadow: inset 0 -2px var(--edge); }
.walked .cell.cell.hit { background: color-mix(in srgb, var(--good) 22%, var(--paper)); box-shadow: inset 0 -2px var(--good); }
.walked .cell.cell.miss { background: var(--copy); box-shadow: none; color: var(--on-copy); font-weight: 700; }
.cell.now { z-index: 1; outline: 2px solid var(--ink); }
.walk { margin-bottom: 12px; padding-bottom: 4px; border-bottom: 1px solid var(--rule); }
.walk .buttons { align-items: center; flex-wrap: nowrap; }
.walk button, .walk label { white-space: nowrap; }
.walk label { margin-left: 6px; }
.walk input[type="range"] { padding: 0; border: 0; accent-color: var(--accent); }
.walk input[type="number"] { min-width: 48px; padding-right: 0; }
.walk input:invalid { border-color: var(--copy); }
.walk .count b { font-size: 17px; }
.walk .count + p { min-height: 2.9em; }
`;var ve=`/* Side panel */

aside { display: flex; flex: none; flex-direction: column; width: clamp(290px, 30%, 400px); border-left: 1px solid var(--rule); font-size: 12.5px; }
.page { flex: 1; min-height: 0; padding: 12px 14px; overflow: auto; }
.dock { flex: none; max-height: 50%; padding: 6px 14px 8px; overflow: auto; border-top: 1px solid var(--rule); }
.dock h3 { margin: 0; }
.dock .buttons { margin-top: 4px; }
.dock [aria-invalid="true"] { border-color: var(--copy); color: var(--copy); }
aside p { margin: 6px 0; }
.page > section:not(:first-child), .panel-head + * { margin-top: 14px; }
.panel-head { display: flex; align-items: flex-start; justify-content: space-between; }
.panel-head code { color: var(--muted); }
h2 { margin: 0; font-size: 15px; font-weight: 650; overflow-wrap: anywhere; }
h3 { margin: 0 0 4px; color: var(--muted); font-size: 12px; font-weight: 600; }
h3 code { color: var(--ink); }
.chip { margin-left: 6px; padding: 1px 7px; border-radius: 9px; background: color-mix(in srgb, var(--order) 14%, transparent); color: var(--order); font: 700 11px var(--mono); }

dl { display: grid; grid-template-columns: auto 1fr; gap: 1px 10px; margin: 6px 0 0; }
dt { color: var(--muted); font-size: 12px; }
dd { margin: 0; font: 11.5px/1.5 var(--mono); overflow-wrap: anywhere; }
ol, ul { margin: 0; padding-left: 20px; }
ul { padding: 0; list-style: none; }
li { margin: 3px 0; }
li::marker, summary { color: var(--muted); font-size: 11.5px; }
li.pin { display: flex; align-items: flex-start; justify-content: space-between; gap: 8px; }
li.pin > :last-child:not(:first-child) { flex: none; }

.card { margin-top: 10px; padding: 8px 10px; border-radius: 8px; background: var(--copy-soft); overflow-wrap: anywhere; }
.card > svg { margin-right: 4px; vertical-align: -2px; }
.card > b { color: var(--copy); }
.card dl { gap: 5px 8px; }
.card dt { padding-top: 1px; font-size: 11px; font-weight: 650; }
.card dd:not([data-label="line"], [data-label="code"], [data-label="module"]) { font: inherit; }
dt[data-label="has"] { color: var(--accent); }
dt[data-label="needs"] { color: var(--needs); }

.source-text { display: block; color: var(--muted); overflow-wrap: anywhere; }
aside p.note { color: var(--warn); }
.buttons { display: flex; flex-wrap: wrap; gap: 4px; margin-top: 8px; font-size: 12px; }
.crumbs { margin-top: 14px; }
aside pre { margin: 6px 0 0; padding: 6px 8px; border-radius: 6px; background: var(--raised); font: 11.5px/1.4 var(--mono); white-space: pre-wrap; overflow-wrap: anywhere; }

.size-fields label { display: flex; align-items: center; gap: 8px; margin: 3px 0; }
.size-fields code { flex: 2; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.size-fields input { flex: 3; width: 0; font: 11.5px/1.4 var(--mono); }

.picker { display: flex; flex-wrap: wrap; gap: 4px; margin: 6px 0; }
.picker button, .picker input { padding: 3px 8px; font: 11.5px/1.4 var(--mono); }
.picker button[aria-pressed="true"] { border-color: var(--accent); background: var(--accent); color: var(--paper); font-weight: 700; }
.picker small { display: block; color: var(--muted); font-size: 10px; font-weight: 400; }
.picker small.worse { color: var(--copy); }
.picker small.better { color: var(--good); }
.picker [aria-pressed="true"] small { color: inherit; }
.picker input { flex: 1; width: 120px; min-width: 120px; }
.picker .switch { flex-basis: 100%; margin: 0; font-size: 11.5px; }
.picker .unpin { font-family: inherit; }

aside table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
aside table :is(th, td) { padding: 2px 8px 2px 0; text-align: left; vertical-align: top; }
`;var be=`/* Time */

[data-heat="1"] { --heat-share: 10%; }
[data-heat="2"] { --heat-share: 20%; }
[data-heat="3"] { --heat-share: 34%; }
[data-heat="4"] { --heat-share: 52%; }
[data-heat="5"] { --heat-share: 74%; }
[data-heat="6"] { --heat-share: 100%; }
[data-heat] { --heat-fill: color-mix(in srgb, var(--heat) var(--heat-share, 0%), var(--raised)); }
.canvas .box[data-heat] rect { fill: var(--heat-fill); }
.canvas .box[data-heat]:not([data-heat="0"]) .name { fill: var(--ink); }

.heat-legend { border-bottom: 0; }
.heat-legend i { width: 16px; height: 10px; border: 1px solid var(--edge); border-radius: 3px; background: var(--heat-fill); }
.timed .size-bar { background: var(--heat); opacity: 1; }

.total.fastest { align-content: start; width: 150px; }
.remark { color: var(--muted); }
.offer-times { flex: 1 0 100%; margin-bottom: 6px; font-size: 11.5px; }
.offer-times li { display: grid; grid-template-columns: auto 1fr auto; align-items: baseline; gap: 0 8px; }
.offer-times button { padding: 0 7px; }
.offer-times .benchmarked { grid-column: 1 / -1; overflow-wrap: anywhere; }
`;var we=`/* Themes. The colours' variables come from palette.py. */

:host { display: block; }

.explorer {
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
  color-scheme: light;
}

.explorer.dark { color-scheme: dark; }

.order-0 { --order: var(--order-0); }
.order-1 { --order: var(--order-1); --dash: 6 3; }
.order-2 { --order: var(--order-2); --dash: 2 2.5; }
.order-3 { --order: var(--order-3); --dash: 8 2.5 2 2.5; }
.order-4 { --order: var(--order-4); --dash: 12 3; }
.order-5 { --order: var(--order-5); --dash: 3.5 5; }
.order-6 { --order: var(--order-6); --dash: 7 2 2 2 2 2; }
.order-7 { --order: var(--order-7); --dash: 2 2 2 6; }
.order-other { --order: var(--order-other); --dash: 1 4; }
.order-plain { --order: var(--order-plain); --width: 1.3; }
.order-none { --order: var(--order-none); --width: 1; }
`;function ye(){return p("style",{},[THEME_COLOURS,we,he,ue,ve,ge,be,xe,me].join(""))}function ke(e){let t=matchMedia("(prefers-color-scheme: dark)");function r(){let{jpThemeLight:o,vscodeThemeKind:n}=document.body.dataset,s=o?o==="false":n&&!n.includes("light");e.classList.toggle("dark",s??t.matches)}let a=new MutationObserver(r);return a.observe(document.body,{attributeFilter:["data-jp-theme-light","data-vscode-theme-kind"]}),t.addEventListener("change",r),r(),()=>{a.disconnect(),
t.removeEventListener("change",r)}}function $e(e,t){let r=`.${e.get("_marker")}`,a=p("style",{},`${r}, .jp-OutputArea-child:has(${r}) { display: none !important; }`),o=p("div",{class:"layoutlab","data-lm-suppress-shortcuts":"true"});return t.replaceChildren(a,o),o}function it({model:e,el:t}){let r=p("div",{class:"explorer alone"}),a=structuredClone(e.get("_scene"));function o(){e.set("_scene",JSON.parse(JSON.stringify(a))),e.save_changes()}function n(d){a.chosen=d,s(),r.querySelector(".picker [aria-pressed=true]").focus({preventScroll:!0}),o()}function s(){let d=({name:u},f)=>p("button",{"aria-pressed":String(f===a.chosen),onclick:()=>n(f)},u),{first:l,state:i}=a.
pieces[a.chosen],c=a.pieces.length>1&&p("div",{class:"picker"},a.pieces.map(d));S(r,c,fe(l,null,{state:i,onChange:o}))}return s(),$e(e,t).attachShadow({mode:"open"}).append(ye(),r),ke(r)}var sr={render:it};export{sr as default};
